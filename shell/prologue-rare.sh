# shellcheck shell=bash disable=SC2030,SC2031,SC2154
# What few runs of prologue.sh need: a slow, idle or non-blocking stdin, a full or missing folder, bash 3.2.
# These functions see the local variables of those that call them there.

# Acts on a hookproof_state other than whole.
hookproof_recover() {
  local hookproof_folder
  for hookproof_folder in /tmp "${XDG_RUNTIME_DIR-}" /dev/shm /var/tmp; do
    [[ $hookproof_state == unspooled && -d $hookproof_folder ]] && hookproof_spool "$hookproof_folder" 2>/dev/null
  done
  case $hookproof_state in
    idle) hookproof_say "stdin is still open after $hookproof_idle s of silence; going on with what came" ;;
    unspooled) hookproof_stream ${1+"$@"} ;;
    failed)
      hookproof_pipe_from hookproof_feed && hookproof_drain $!
      hookproof_say "the hook did not run: stdin could not be kept (${hookproof_error:-is the disk full?})"
      exit 1
      ;;
  esac
}

hookproof_say() {
  echo "hookproof: $1" >&2
}

# For a system without /dev/fd.
hookproof_ours_by_name() {
  [[ ! -e /dev/fd/7 && -f $file && -O $file && ! -L $file ]] &&
    [[ ! $capped || -f $capped && -O $capped && ! -L $capped ]]
}

hookproof_tidy() {
  local name
  for name in "$file" "$file.cap"; do
    [[ -f $name && -O $name && ! -L $name && ! -s $name ]] && (hookproof_exec @rm@ -f -- "$name")
  done
}

hookproof_die() {
  kill -KILL "$pid"
  trap - "$1"
  kill -"$1" "${BASHPID-$$}"
}

# bash 3.2 has no BASHPID or lastpipe. An error from cat may come before the line with its pid.
hookproof_old_copy() {
  local status
  ("$@")
  [[ ! -e $file && ! -e $capped ]] || return
  {
    hookproof_exec @cat@ 2>&1 >&7 <&6 &
    echo && echo $!
    wait $!
  } | {
    trap 'kill -KILL "$pid"; exit' HUP INT TERM
    while IFS='' read -r pid && [[ ! $pid || $pid == *[!0-9]* ]]; do hookproof_error+=$pid; done
    hookproof_await
  }
  status=${PIPESTATUS[0]}.${PIPESTATUS[1]}
  [[ $status == 0.* ]] || return $((${status#*.} ? ${status#*.} : 1))
}

# Waits until cat closes its stderr, which is stdin here. Counting ticks, unlike a clock, survives a suspend.
# Status 3: the event went idle. 4: stdin is non-blocking. 5: stdin is not open for reading.
hookproof_await() {
  local {LC_ALL=C,TMOUT=0} old=$((BASH_VERSINFO[0] < 4)) tick=0.1 quiet=0 part digits=0 limit
  hookproof_error=${hookproof_error%[[:cntrl:]]}
  [[ $hookproof_idle == *.* ]] && digits=${hookproof_idle#*.}0
  limit=$((10#0${hookproof_idle%%.*} * 10 + ${digits:0:1}))
  [[ ${digits:1} == *[1-9]* ]] && limit=$((limit + 1))
  ((old)) && tick=1 limit=$(((limit + 9) / 10)) quiet=-1
  while kill -0 $$; do
    if [[ ! $hookproof_idle ]] || { ((!old)) && read -r -t 0 -u 6; }; then
      quiet=0
    elif read -r -n 1 -d '' -u 9 part; then
      quiet=0
      (hookproof_exec @cat@ <&9 >/dev/null)
    elif [[ ! $hookproof_error ]] && ((++quiet >= limit)); then
      break
    fi
    part=''
    read -r -d '' -t "$tick" part
    # bash 3.2 gives the same status for a timeout as for the end.
    if (($? < 128)) && ! { ((old)) && kill -0 "$pid"; }; then pid=''; fi
    hookproof_error+=${part%[[:cntrl:]]}
    [[ $pid ]] || case $hookproof_error in
      *"temporarily unavailable"*) return 4 ;;
      *"Bad file descriptor"*) return 5 ;;
      *) return 0 ;;
    esac
  done
  kill -KILL "$pid"
  return 3
}

# Takes the status of a copy that stopped early. Fails if bytes were lost.
hookproof_settle() {
  local status=$1
  [[ -e $file || -e $capped ]] && hookproof_state=unspooled && return 1
  if ((status == 4)); then
    hookproof_error=''
    (
      hookproof_pipe_from hookproof_relay || exit 1
      hookproof_copy : || { status=$?; kill $!; exit "$status"; }
      wait $! || (($? == 127))
    )
    status=$?
  fi
  case $status in
    0 | 5) ;;
    3) hookproof_state=idle ;;
    *) hookproof_state=failed && false ;;
  esac
}

# Turns a non-blocking stdin into an ordinary pipe. The silent coprocess gives read something to sleep on.
hookproof_relay() {
  local old=$((BASH_VERSINFO[0] < 4)) error
  ((old)) || eval 'coproc { read -r; }'
  until error=$(hookproof_exec @cat@ 2>&1 >&3); do
    [[ $error == *"temporarily unavailable"* ]] || return 1
    until kill -0 $$ || return; ((old)) || read -r -t 0; do read -r -t 0.01 -u "${COPROC[0]}"; done
  done 3>&1
  return 0
}

# Takes stdin from a function that runs beside this shell. Before 5.1, POSIX mode cannot even parse that.
hookproof_pipe_from() {
  ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] > 500)) || set +o posix
  eval '{ exec < <(set +e; "$1" <&6); } 6<&0'
}

hookproof_feed() {
  local hookproof_idle='' file='' capped='' {LC_ALL=C,TMOUT=0}
  { hookproof_copy : || hookproof_settle $?; } 7>&1 >/dev/null 2>&1 ||
    ! kill -0 $$ 2>/dev/null || hookproof_say "stdin was cut short (${hookproof_error:-it could not be read})"
}

# Discards what hookproof_feed still has. read keeps the deadline, and cat does the bulk, a tick at a time.
hookproof_drain() {
  local {LC_ALL=C,TMOUT=0} tick=0.1 deadline=$hookproof_idle part
  ((BASH_VERSINFO[0] > 3)) || tick=1 deadline=${deadline:+$((10#0${deadline%%.*} + 1))}
  while read -r -n 1 -d '' ${deadline:+-t "$deadline"} part; do
    (hookproof_pipe_from hookproof_discard && { read -r -t "$tick" part || kill -KILL $!; })
  done
  hookproof_stop_feed "$1"
} 2>/dev/null

# A silent pipe shows that the pid is still that of the feed. Otherwise the feed ends by itself.
hookproof_stop_feed() {
  ((BASH_VERSINFO[0] < 4)) || read -r -t 0 || kill "$1"
}

hookproof_discard() {
  hookproof_exec @cat@ 3>&1 >/dev/null
}

# With nowhere to keep the event, the body runs in a child, and this process outlives it to drain the rest.
hookproof_stream() {
  local hookproof_body='' hookproof_feeder hookproof_signal hookproof_got='' hookproof_woken=1 hookproof_status
  local hookproof_posix=${POSIXLY_CORRECT-} hookproof_early=''
  hookproof_pipe_from hookproof_feed || exit 1
  hookproof_feeder=$!
  if [[ ! -f ${BASH_SOURCE[0]-} ]]; then
    hookproof_drain $!
    hookproof_say "the hook did not run: with no writable folder, it must be started from a file"
    exit 1
  fi
  # Before the body starts, or a signal in between would end this process and orphan it.
  for hookproof_signal in HUP INT QUIT TERM USR1 USR2 ALRM; do
    # shellcheck disable=SC2064
    trap "hookproof_forward $hookproof_signal" "$hookproof_signal"
  done
  {
    (
      trap - INT QUIT
      [[ $hookproof_cap ]] && hookproof_pipe_from hookproof_first_bytes
      [[ $hookproof_posix ]] && export POSIXLY_CORRECT=$hookproof_posix
      hookproof_forget
      unset "${!hookproof_@}"
      HOOKPROOF_STREAMED_BY=$$ exec "$BASH" "-h${-//[^efpuvxC]/}" -- "${BASH_SOURCE[0]}" ${1+"$@"}
    ) <&0 &
  }
  hookproof_body=$!
  [[ ! $hookproof_early ]] || hookproof_forward "$hookproof_early"
  while [[ $hookproof_woken ]]; do
    hookproof_woken=''
    wait "$hookproof_body"
    hookproof_status=$?
  done 2>/dev/null
  trap - HUP INT QUIT TERM USR1 USR2 ALRM
  if ((hookproof_status > 128)) && [[ $(kill -l "$hookproof_status" 2>/dev/null) == "${hookproof_got:-none}" ]]; then
    hookproof_stop_feed "$hookproof_feeder" 2>/dev/null
    kill -"$hookproof_got" $$
  fi
  hookproof_drain "$hookproof_feeder"
  exit "$hookproof_status"
}

hookproof_first_bytes() {
  ((hookproof_cap == 0)) || hookproof_exec @head@ -c "$hookproof_cap" 2>/dev/null
}

hookproof_forward() {
  hookproof_got=$1 hookproof_woken=1
  if [[ $hookproof_body ]]; then kill -"$1" "$hookproof_body" 2>/dev/null; else hookproof_early=$1; fi
}

hookproof_forget() {
  unset -f hookproof_{main,spool,fill,copy,watch,exec,forget,rare,recover,say,ours_by_name,tidy,die,old_copy}
  unset -f hookproof_{await,settle,relay,pipe_from,feed,drain}
  unset -f hookproof_{stop_feed,discard,stream,first_bytes,forward}
}
