# shellcheck shell=bash
# hookproof's prologue: reads stdin to its end, then hands the same bytes to the rest of this script.
# It runs on bash 3.2 and under inherited options, and leaves the shell as it found it.
# Every byte here costs time in every run. Rendering drops indentation, and comments that have a line to themselves.

# 7 writes the spool, 8 reads it, 9 watches it grow; 3 reads it into its capped copy, which 4 writes and 5 reads.
# They are opened for one command, so bash puts back any that the caller passed.
hookproof_spool() {
  local file=$1/hookproof.$$.${SRANDOM-$RANDOM$RANDOM} flags=$- TMOUT=0 IFS=$' \t' key='' value
  local capped=${hookproof_cap:+$file.cap}
  # Linux tells the umask without a fork.
  { read -r key && read -r key value; } </proc/self/status
  [[ $key == Umask: ]] || value=$(builtin umask)
  builtin umask 077
  builtin set -C
  hookproof_hold
  # shellcheck disable=SC2094
  [[ -e $file ]] || hookproof_fill 7>"$file" 8<"$file" 9<"$file" 3<"$file" \
    4>"${capped:-/dev/null}" 5<"${capped:-/dev/null}" || hookproof_rare release
  [[ $flags == *C* ]] || builtin set +C
  builtin umask "$value"
}

hookproof_fill() {
  local value trial=/proc/self/fd/7
  # noclobber creates with O_EXCL, but lets a FIFO or a device through.
  [[ -f /dev/fd/7 && /dev/fd/7 -ef /dev/fd/8 && (! $capped || -f /dev/fd/4 && /dev/fd/4 -ef /dev/fd/5) ]] ||
    hookproof_rare ours_by_name || return
  # Only Linux can open a file that has lost its name, and so try it while rm runs.
  [[ $key == Umask: ]] || { trial='' && (hookproof_try "$file") >/dev/null; } || builtin return
  hookproof_state=whole
  hookproof_copy "$trial" exec @rm@ -f -- "$file" ${capped:+"$capped"} || hookproof_rare settle $? || return
  if [[ ! $capped ]] || { read -r key value </proc/self/fdinfo/7 && ((value <= hookproof_cap)); }; then
    exec <&8
  elif ((hookproof_cap == 0)) || (trap '' XFSZ && PATH=$hookproof_path exec @head@ -c "$hookproof_cap" <&3 >&4); then
    exec <&5
  else
    hookproof_rare uncapped
  fi
}

# Signals wait while there is a file or a cat to leave behind.
hookproof_hold() {
  trap hookproof_signal=HUP HUP
  trap hookproof_signal=INT INT
  trap hookproof_signal=TERM TERM
}

# For subshells. cat loses what it cannot write, so a trial write comes first. It also tells the file size
# limit, which is too low under 100000 blocks. Without XFSZ, that limit fails like a full disk.
hookproof_try() {
  trap '' XFSZ
  [[ ! $1 ]] || { builtin ulimit -f >>"$1" && read -r value <"$1" && [[ $value == ??????* ]] && builtin echo -n >|"$1"; }
}

# Takes a path to try, if any, and a command that removes the spool's name. Once both are done, copies stdin to 7.
# Status 6: one of them failed, and no byte was read. A pipeline leaves $! alone, and lastpipe saves a fork.
# Its children do little, since each page that they touch has to be copied.
hookproof_copy() {
  local hookproof_ends pid='' lastpipe=-u
  [[ $BASH_VERSION != 3* && $- != *m* ]] || { hookproof_rare old_copy "$@"; return; }
  shopt -q lastpipe && lastpipe=-s
  shopt -s lastpipe
  LC_ALL=C PATH=$hookproof_path "${@:2}" | {
    hookproof_try "$1" && ! read -r && [[ ! -e $file && ! -e $capped ]] || builtin exit 6
    builtin echo "$BASHPID" && LC_ALL=C PATH=$hookproof_path exec @cat@ 2>&1 >&7 <&6
  } | hookproof_watch
  hookproof_ends=("${PIPESTATUS[@]}")
  shopt "$lastpipe" lastpipe
  [[ ! $hookproof_signal ]] || hookproof_rare release
  trap - HUP INT TERM
  [[ ! $hookproof_signal ]] || hookproof_rare release
  ((hookproof_ends[1] == 0)) || hookproof_rare copy_status
} 6<&0

# Reads cat's pid, then its stderr, whose end shows that it has finished.
hookproof_watch() {
  # In POSIX mode a signal cuts a read short.
  # shellcheck disable=SC2034
  until read -r pid || (($? == 1)); do builtin true; done
  read -r -d '' -t 0.1 hookproof_error
  [[ $? == 1 && ! $hookproof_error ]] || hookproof_rare await
}

hookproof_forget() {
  builtin unset -f hookproof_{spool,fill,hold,try,copy,watch,forget,rare,load}
  builtin unset "${!hookproof_@}"
}

# Calls a function of prologue-rare.sh.
hookproof_rare() {
  hookproof_load
  local hookproof_name=hookproof_$1
  shift
  "$hookproof_name" ${1+"$@"}
}

# Few runs need prologue-rare.sh, and bash gets past a here-document three times as fast as past a quoted string.
# Opening one takes descriptors or disk space, so its text comes from BASH_COMMAND instead. The command never
# runs: its child process stops, in silence, at the second redirection.
hookproof_load() {
  builtin declare -f +t hookproof_recover && return
  builtin local hookproof_text=''
  /dev/null "${hookproof_text:=$BASH_COMMAND}" 2>&- <&2 <<'hookproof_end'
@rare@
hookproof_end
  hookproof_text=${hookproof_text#*$'\n'}
  builtin eval "${hookproof_text%hookproof_end*}"
}

# This is no function, because bash would copy it three times.
# shellcheck disable=SC2034
{
  hookproof_cap=@cap@ hookproof_idle=@idleSeconds@ hookproof_closed=@failClosed@ hookproof_state=unspooled
  hookproof_error='' hookproof_silent='' hookproof_signal='' hookproof_name=${BASHOPTS-}
  hookproof_path=/usr/bin:/bin:/run/current-system/sw/bin${PATH:+:$PATH}

  # An inherited function can hide a builtin, but in POSIX mode none can hide unset.
  if [[ -o posix ]]; then
    unset -f builtin
  else
    POSIXLY_CORRECT=y
    unset -f builtin
    unset POSIXLY_CORRECT
    case $BASH_VERSION:$hookproof_name in
      3* | 4.[0-3]* | *expand_aliases* | *inherit_errexit* | *shift_verbose*) hookproof_rare restore_options "$hookproof_name" ;;
      *) builtin shopt -u inherit_errexit ;;
    esac
  fi
  # Loading puts such functions aside. Each name costs time, so until then other builtins are called through `builtin`.
  for hookproof_name in exec local read shopt trap; do
    builtin declare -f +t "$hookproof_name" && hookproof_load
  done

  if [[ ${HOOKPROOF_STREAMED_BY-} == "$PPID" ]]; then
    builtin unset HOOKPROOF_STREAMED_BY
  elif [[ ! -t 0 ]]; then
    # bash reads this script on 255 unless descriptors are short.
    [[ -e /dev/fd/0 && -e /dev/fd/255 && ! -e /dev/fd/40 ]] || hookproof_rare check_descriptors ${1+"$@"}
    hookproof_spool "${TMPDIR:-/tmp}" 2>/dev/null
    [[ $hookproof_state == whole && ! $hookproof_silent ]] || hookproof_rare recover ${1+"$@"}
  fi
} || builtin true
hookproof_forget
