# shellcheck shell=bash
# hookproof's prologue: reads stdin to its end, then hands the same bytes to the rest of this script.
# It has to parse and run on bash 3.2, and under any shell option that a script can inherit.

hookproof_main() {
  local hookproof_cap=@cap@ hookproof_idle=@idleSeconds@ hookproof_result=unspooled hookproof_folder
  if [[ ${HOOKPROOF_STREAMED_BY-} == "$PPID" ]]; then
    unset HOOKPROOF_STREAMED_BY
    return
  fi
  [[ -t 0 ]] && return
  { : 6<&0; } 2>/dev/null || exec </dev/null

  for hookproof_folder in "${TMPDIR-}" /tmp "${XDG_RUNTIME_DIR-}" /dev/shm /var/tmp; do
    [[ -d $hookproof_folder && -w $hookproof_folder ]] && hookproof_spool 2>/dev/null
    [[ $hookproof_result == unspooled ]] || break
  done

  case $hookproof_result in
    whole) ;;
    idle) hookproof_say "stdin is still open after $hookproof_idle s of silence; going on with what came" ;;
    *)
      hookproof_say "could not keep the event"
      exit 1
      ;;
  esac
}

hookproof_say() {
  printf 'hookproof: %s\n' "$1" >&2
}

hookproof_spool() {
  local PATH=/usr/bin:/bin${PATH:+:$PATH} mask file=$hookproof_folder/hookproof.$$.$RANDOM$RANDOM
  mask=$(umask)
  umask 077
  # shellcheck disable=SC2094
  {
    command @rm@ -f -- "$file" "$file.cap"
    if command @cat@ >&7; then hookproof_result=whole; else hookproof_result=failed; fi
    exec <&8
    if [[ $hookproof_cap ]]; then
      command @head@ -c "$hookproof_cap" >&4
      exec <&5
    fi
  } 7>"$file" 8<"$file" 4>"$file.cap" 5<"$file.cap"
  umask "$mask"
}

hookproof_main "$@" || :
unset -f hookproof_main hookproof_say hookproof_spool
