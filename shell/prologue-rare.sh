# shellcheck shell=bash disable=SC2030,SC2031,SC2034,SC2154
# What few runs of prologue.sh need: a slow or non-blocking stdin, a signal, too few descriptors, no spool, bash 3.2.
# These functions see the local variables of those that call them there.

# Puts aside every inherited function that hides a builtin which either file uses.
hookproof_hidden=''
for hookproof_text in break declare echo eval exec exit kill local read return set shift shopt trap true unset wait; do
  builtin declare -f +t "$hookproof_text" || builtin continue
  hookproof_hidden+=$(builtin declare -f "$hookproof_text")$'\n'
  [[ $(builtin declare -Fx)$'\n' == *" $hookproof_text"$'\n'* ]] && hookproof_hidden+="builtin export -f $hookproof_text;"
  builtin unset -f "$hookproof_text"
done

# Takes the place of the one in prologue.sh.
hookproof_forget() {
  unset -f hookproof_{spool,fill,hold,try,copy,watch,forget,rare,load,exec,restore_options,copy_status} \
    hookproof_{recover,refuse,say,check_descriptors,ours_by_name,release,old_copy,await,moved,settle,relay} \
    hookproof_{pipe_from,feed,spill,drain,stop_feed,discard,stream,supervise,first_bytes,forward,uncapped}
  # set lists BASH_COMMAND as it was last read, which was with all of this file in it.
  [[ $BASH_COMMAND ]]
  eval 'unset "${!hookproof_@}";' "$hookproof_hidden"
}

# Leaving POSIX mode does not put back all that entering it changed. Takes BASHOPTS as it was.
hookproof_restore_options() {
  [[ $BASH_VERSION != 3* ]] || return
  [[ $1 == *inherit_errexit* || $BASH_VERSION == 4.[0-3]* ]] || shopt -u inherit_errexit
  [[ $1 != *expand_aliases* ]] || shopt -s expand_aliases
  [[ $1 != *shift_verbose* ]] || shopt -s shift_verbose
}

# For subshells. Without XFSZ, a file size limit fails like a full disk.
hookproof_exec() {
  trap '' XFSZ
  LC_ALL=C PATH=$hookproof_path exec "$@"
}

# Acts on a silent writer, or a hookproof_state other than whole.
hookproof_recover() {
  local hookproof_folder
  for hookproof_folder in /tmp "${XDG_RUNTIME_DIR-}" /dev/shm /var/tmp; do
    [[ $hookproof_state == unspooled && -d $hookproof_folder ]] && hookproof_spool "$hookproof_folder" 2>/dev/null
  done
  if [[ $hookproof_silent ]]; then
    [[ $hookproof_closed ]] && hookproof_refuse "the hook did not run: $hookproof_silent"
    hookproof_say "$hookproof_silent; going on with what came"
  fi
  case $hookproof_state in
    unspooled | uncapped) hookproof_stream ${1+"$@"} ;;
    failed)
      hookproof_pipe_from hookproof_spill && hookproof_drain $!
      hookproof_refuse "the hook did not run: stdin could not be kept (${hookproof_error:-is the disk full?})"
      ;;
  esac
}

hookproof_refuse() {
  hookproof_say "$1"
  exit $((hookproof_closed ? 2 : 1))
}

hookproof_say() {
  # A subshell needs no spare descriptor for this.
  (echo "hookproof: $1") >&2
}

# bash keeps a copy, from 10 up, of each descriptor that it redirects. A subshell can try that in silence.
hookproof_check_descriptors() {
  (true) 2>&- 1<&0 || exec </dev/null
  (
    for ((fd = 10, free = 0; free < 16; fd++)); do
      [[ -e /dev/fd/$fd ]] || { eval "exec $fd<&0" && ((++free)); } || exit 1
    done
  ) 2>&- && return
  hookproof_cap='' hookproof_supervise '' ${1+"$@"}
}

# The capped copy did not fit, so the spool is streamed instead.
hookproof_uncapped() {
  hookproof_state=uncapped
  exec <&8
}

# For a system without /dev/fd.
hookproof_ours_by_name() {
  [[ ! -e /dev/fd/7 && -f $file && -O $file && ! -L $file ]] &&
    [[ ! $capped || -f $capped && -O $capped && ! -L $capped ]]
}

# Ends hookproof_hold: removes the files, then dies of the signal if one came.
hookproof_release() {
  local name
  [[ $hookproof_signal ]] && trap '' HUP INT TERM
  for name in "$file" "$capped"; do
    # Twice, as a signal to the process group can end the first rm.
    for _ in 1 2; do [[ -f $name && -O $name && ! -L $name ]] && (hookproof_exec @rm@ -f -- "$name"); done
  done
  trap - HUP INT TERM
  [[ ! $hookproof_signal ]] || kill -"$hookproof_signal" "${BASHPID-$$}"
}

# Why hookproof_copy's cat did not succeed.
hookproof_copy_status() {
  return $((hookproof_ends[1] == 6 ? 6 : hookproof_ends[2] ? hookproof_ends[2] : 1))
}

# bash 3.2 has no BASHPID or lastpipe, and job control turns lastpipe off.
# An error from cat may come before the line with its pid.
hookproof_old_copy() {
  local status
  (hookproof_try "$1" && shift && PATH=$hookproof_path "$@") >/dev/null && [[ ! -e $file && ! -e $capped ]]
  status=$?
  hookproof_release
  ((status == 0)) || return 6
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
  local {LC_ALL=C,TMOUT=0} old=$((BASH_VERSINFO[0] < 4)) tick=0.1 quiet=0 part digits=0 limit progress=''
  hookproof_error=${hookproof_error%[[:cntrl:]]}
  [[ $hookproof_idle == *.* ]] && digits=${hookproof_idle#*.}0
  limit=$((10#0${hookproof_idle%%.*} * 10 + ${digits:0:1}))
  [[ ${digits:1} == *[1-9]* ]] && limit=$((limit + 1))
  ((old)) && tick=1 limit=$(((limit + 9) / 10)) quiet=-1
  while [[ ! $hookproof_signal ]] && kill -0 $$; do
    if [[ ! $hookproof_idle ]] || { ((!old)) && read -r -t 0 -u 6; }; then
      quiet=0
    elif hookproof_moved; then
      quiet=0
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

# Has cat copied more since the last call? With no spool to watch, only Linux can tell that it has not.
hookproof_moved() {
  local before=$progress
  if [[ $file ]]; then
    read -r -n 1 -d '' -u 9 part && (hookproof_exec @cat@ <&9 >/dev/null || true)
  else
    ! read -r progress <"/proc/$pid/io" || [[ $progress != "$before" ]]
  fi
}

# Takes the status of a copy that stopped early. Fails if bytes were lost.
hookproof_settle() {
  local status=$1
  [[ $status == 6 || -e $file || -e $capped ]] && hookproof_state=unspooled && return 1
  if ((status == 4)); then
    hookproof_error=''
    (
      hookproof_pipe_from hookproof_relay || exit 1
      hookproof_hold
      hookproof_copy '' true || { status=$?; kill $!; exit "$status"; }
      wait $! || (($? == 127))
    )
    status=$?
  fi
  case $status in
    0 | 5) ;;
    3) hookproof_silent="stdin is still open after $hookproof_idle s of silence" ;;
    *)
      # A spool that holds all that the cap lets through has lost nothing.
      [[ $capped ]] && read -r key value </proc/self/fdinfo/7 && ((value > hookproof_cap)) &&
        (hookproof_pipe_from hookproof_spill && hookproof_drain $!; true) && return
      hookproof_state=failed
      return 1
      ;;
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

# Ending a silent copy may lose what cat holds, so only failClosed does it. URG tells the script that it has.
hookproof_feed() {
  local hookproof_idle=${hookproof_closed:+$hookproof_idle} hookproof_silent='' file='' capped='' {LC_ALL=C,TMOUT=0}
  hookproof_hold
  { hookproof_copy '' true || hookproof_settle $?; } 7>&1 >/dev/null 2>&1 && [[ ! $hookproof_silent ]] && return
  kill -URG $$ 2>/dev/null &&
    hookproof_say "${hookproof_silent:-stdin was cut short (${hookproof_error:-it could not be read})}"
}

# A feed for bytes that are only to be discarded.
hookproof_spill() {
  local hookproof_closed=''
  hookproof_feed 2>/dev/null
}

# Discards the rest of stdin, and fails if it goes silent. read keeps the deadline. Given the pid of
# hookproof_feed, cat does the bulk, a tick at a time; without one, there are no descriptors for that.
hookproof_drain() {
  local {LC_ALL=C,TMOUT=0} tick=0.1 deadline=$hookproof_idle part began status
  ((BASH_VERSINFO[0] > 3)) || tick=1 deadline=${deadline:+$((10#0${deadline%%.*} + 1))}
  while began=$SECONDS; read -r -n 1 -d '' ${deadline:+-t "$deadline"} part || { status=$?; ((0)); }; do
    [[ $1 ]] && (hookproof_pipe_from hookproof_discard && { read -r -t "$tick" part || kill -KILL $!; }) 2>&-
  done
  [[ $1 ]] && (hookproof_stop_feed "$1") 2>&-
  # bash 3.2 gives the same status for a timeout as for the end.
  ((status < 128 && (BASH_VERSINFO[0] > 3 || ! ${#deadline} || SECONDS - began < ${deadline%%.*}0 / 10)))
}

# A silent pipe shows that the pid is still that of the feed. Otherwise the feed ends by itself.
hookproof_stop_feed() {
  ((BASH_VERSINFO[0] < 4)) || read -r -t 0 || kill "$1"
}

hookproof_discard() {
  hookproof_exec @cat@ 3>&1 >/dev/null
}

hookproof_stream() {
  local hookproof_posix=${POSIXLY_CORRECT-} hookproof_cut=''
  trap 'hookproof_cut=1 hookproof_woken=1' URG
  hookproof_pipe_from hookproof_feed || hookproof_refuse "the hook did not run: stdin could not be streamed"
  hookproof_supervise $! ${1+"$@"}
}

# With nowhere to keep the event, the body runs in a child, and this process outlives it to drain the rest.
# Takes the pid of hookproof_feed, if there is one, and then the script's arguments.
hookproof_supervise() {
  local hookproof_body='' hookproof_feeder=$1 hookproof_got='' hookproof_woken=1 hookproof_status
  local hookproof_early='' hookproof_each
  shift
  if [[ ! -f ${BASH_SOURCE[0]-} ]]; then
    hookproof_drain "$hookproof_feeder"
    hookproof_refuse "the hook did not run: with nowhere to keep stdin, it must be started from a file"
  fi
  # Before the body starts, or a signal in between would end this process and orphan it.
  for hookproof_each in HUP INT QUIT TERM USR1 USR2 ALRM; do
    # shellcheck disable=SC2064
    trap "hookproof_forward $hookproof_each" "$hookproof_each"
  done
  (
    trap - INT QUIT
    [[ $hookproof_cap ]] && hookproof_pipe_from hookproof_first_bytes
    [[ ${hookproof_posix-} ]] && builtin export POSIXLY_CORRECT="$hookproof_posix"
    hookproof_forget # Not alone on its line, which would mark the prologue's end.
    builtin export HOOKPROOF_STREAMED_BY=$$
    builtin exec "$BASH" "-h${-//[^efpuvxC]/}" -- "${BASH_SOURCE[0]}" ${1+"$@"}
  ) <&0 &
  hookproof_body=$!
  [[ ! $hookproof_early ]] || hookproof_forward "$hookproof_early"
  while [[ $hookproof_woken ]]; do
    hookproof_woken=''
    if [[ $hookproof_feeder ]]; then wait "$hookproof_body" 2>/dev/null; else wait "$hookproof_body"; fi
    hookproof_status=$?
  done
  trap - HUP INT QUIT TERM USR1 USR2 ALRM
  if ((hookproof_status > 128)) && [[ $(exec 2>&-; kill -l "$hookproof_status") == "${hookproof_got:-none}" ]]; then
    (hookproof_stop_feed "$hookproof_feeder") 2>&-
    kill -"$hookproof_got" $$
  fi
  # With failClosed the feed keeps the deadline, where it can, and says why it stopped.
  [[ $hookproof_closed && $hookproof_feeder && -r /proc/self/io ]] && hookproof_idle=''
  hookproof_drain "$hookproof_feeder" || [[ ! $hookproof_closed ]] ||
    hookproof_refuse "stdin is still open after $hookproof_idle s of silence"
  [[ $hookproof_closed && ${hookproof_cut-} ]] && exit 2
  exit "$hookproof_status"
}

hookproof_first_bytes() {
  ((hookproof_cap == 0)) || hookproof_exec @head@ -c "$hookproof_cap" 2>/dev/null
}

hookproof_forward() {
  hookproof_got=$1 hookproof_woken=1
  if [[ $hookproof_body ]]; then (kill -"$1" "$hookproof_body") 2>&-; else hookproof_early=$1; fi
}
