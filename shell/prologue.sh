# shellcheck shell=bash
# hookproof's prologue: reads stdin to its end, then hands the same bytes to the rest of this script.
# It runs on bash 3.2 and under inherited options, and leaves the shell as it found it.

hookproof_main() {
  # shellcheck disable=SC2034
  local hookproof_cap=@cap@ hookproof_idle=@idleSeconds@ hookproof_state=unspooled hookproof_error=''
  if [[ ${HOOKPROOF_STREAMED_BY-} == "$PPID" ]]; then
    unset HOOKPROOF_STREAMED_BY
  elif [[ ! -t 0 ]]; then
    { true; } 2>/dev/null 6<&0 || exec </dev/null
    hookproof_spool "${TMPDIR:-/tmp}" 2>/dev/null
    [[ $hookproof_state == whole ]] || hookproof_rare recover ${1+"$@"}
  fi
}

# 7 writes the spool, 8 reads it, 9 watches it grow; 4 and 5 write and read its capped copy.
# They are opened for one command, so bash puts back any that the caller passed.
hookproof_spool() {
  local file=$1/hookproof.$$.${SRANDOM-$RANDOM$RANDOM} flags=$- TMOUT=0 IFS=$' \t' key='' value
  local capped=${hookproof_cap:+$file.cap}
  # Linux tells the umask without a fork.
  { read -r key && read -r key value; } </proc/self/status
  [[ $key == Umask: ]] || value=$(umask)
  umask 077
  set -C
  # shellcheck disable=SC2094
  [[ -e $file ]] || hookproof_fill 7>"$file" 8<"$file" 9<"$file" 4>"${capped:-/dev/null}" 5<"${capped:-/dev/null}" ||
    hookproof_rare tidy
  [[ $flags == *C* ]] || set +C
  umask "$value"
}

hookproof_fill() {
  local value
  # noclobber creates with O_EXCL, but lets a FIFO or a device through.
  [[ -f /dev/fd/7 && /dev/fd/7 -ef /dev/fd/8 && (! $capped || -f /dev/fd/4 && /dev/fd/4 -ef /dev/fd/5) ]] ||
    hookproof_rare ours_by_name || return
  hookproof_state=whole
  hookproof_copy hookproof_exec @rm@ -f -- "$file" ${capped:+"$capped"} || hookproof_rare settle $? || return
  if [[ ! $capped ]] || { read -r key value </proc/self/fdinfo/7 && ((value <= hookproof_cap)); }; then
    exec <&8
  elif ((hookproof_cap == 0)) || (hookproof_exec @head@ -c "$hookproof_cap" <&8 >&4); then
    exec <&5
  else
    hookproof_state=failed
  fi
}

# Copies stdin to 7, once the command given has removed the spool's name.
# A pipeline leaves $! alone, and lastpipe saves a fork.
hookproof_copy() {
  local hookproof_ends pid='' lastpipe=-u
  ((BASH_VERSINFO[0] > 3)) || { hookproof_rare old_copy "$@"; return; }
  shopt -q lastpipe && lastpipe=-s
  shopt -s lastpipe
  "$@" | {
    read -r
    [[ ! -e $file && ! -e $capped ]] && echo "$BASHPID" && hookproof_exec @cat@ 2>&1 >&7 <&6
  } | hookproof_watch
  hookproof_ends=("${PIPESTATUS[@]}")
  shopt "$lastpipe" lastpipe
  ((hookproof_ends[1] == 0)) || return $((hookproof_ends[2] ? hookproof_ends[2] : 1))
} 6<&0

# Reads cat's pid, then its stderr, whose end shows that it has finished.
hookproof_watch() {
  trap 'hookproof_rare die HUP' HUP
  trap 'hookproof_rare die INT' INT
  trap 'hookproof_rare die TERM' TERM
  # shellcheck disable=SC2034
  read -r pid
  read -r -d '' -t 0.1 hookproof_error
  [[ $? == 1 && ! $hookproof_error ]] || hookproof_rare await
  local status=$?
  trap - HUP INT TERM
  return "$status"
}

# For subshells. Without XFSZ, a file size limit fails like a full disk.
hookproof_exec() {
  trap '' XFSZ
  LC_ALL=C PATH=/usr/bin:/bin:/run/current-system/sw/bin${PATH:+:$PATH} exec "$@"
}

hookproof_forget() {
  unset -f hookproof_{main,spool,fill,copy,watch,exec,forget,rare}
}

# Calls a function of prologue-rare.sh. That stays a quoted string until now, because parsing it would
# be a large part of every run's time.
hookproof_rare() {
  # shellcheck disable=SC1003,SC2016,SC2026
  declare -F hookproof_recover >/dev/null || eval @rare@
  local hookproof_name=hookproof_$1
  shift
  "$hookproof_name" ${1+"$@"}
}

hookproof_main ${1+"$@"} || :
hookproof_forget
