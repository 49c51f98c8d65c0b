#!/bin/sh
# hookproof spy: stands in for a hook while `probe caller` runs, and notes what its caller does.
# Words between at signs are filled in. The notes are files, because no other channel is ours.
notes='@notes@'
owner='@owner@'
backup='@backup@'
spare='@spare@'
idle_ticks='@idleTicks@'
tools='@path@'
PATH=$tools:$PATH
# A silence this long is a wait, not a busy machine.
WAIT_TICKS=5

if [ ! -d "$notes" ] || { [ -n "$owner" ] && ! kill -0 "$owner" 2>/dev/null; }; then
  [ -e "$backup" ] || [ -L "$backup" ] || backup=${spare:-$backup}
  printf '%s\n' "$0 was left by a \`probe caller\` that was killed. What stood here, if anything, is in $backup" >&2
  exit 1
fi

umask 077
read -r mode run <"$notes/plan"
call=$(mktemp -d "$notes/$run/call.XXXXXX") || exit 1

# Sets `kind`. A command substitution would look at its own pipe.
find_kind() {
  # shellcheck disable=SC3013 # Every sh in use has -ef, and POSIX.1-2024 names it.
  if [ "/dev/fd/$1" -ef "$notes/$run/input" ] || [ "/dev/fd/$1" -ef "$notes/$run/output" ]; then
    kind=inherited
  elif [ -t "$1" ]; then
    kind=terminal
  elif [ -p "/dev/fd/$1" ]; then
    kind=pipe
  elif [ -S "/dev/fd/$1" ]; then
    kind=socket
  elif [ -f "/dev/fd/$1" ]; then
    kind='file'
  elif [ -e "/dev/fd/$1" ]; then
    kind=null
  else
    kind=closed
  fi
}

# Ends the process $2 of the step $1 once the event has stopped growing for too long.
watch() {
  ticks=0 size=0
  # One stall is the verdict, so later calls need not wait as long.
  [ ! -e "$notes/$1.stalled" ] || idle_ticks=$((WAIT_TICKS + 1))
  while sleep 0.1 && [ ! -e "$call/$1.over" ]; do
    kill -0 $$ || break
    true >"$call/beat" || break
    last=$size size=$(wc -c <"$call/event")
    if [ "$size" = "$last" ]; then ticks=$((ticks + 1)); else ticks=0; fi
    if [ "$ticks" -eq "$WAIT_TICKS" ]; then
      true >"$call/$1.waited"
      ! kill -0 "$PPID" || printf '%s\n' "$size" >"$call/$1.held-at"
    fi
    [ "$ticks" -ge "$idle_ticks" ] || continue
    true >"$call/$1.stalled"
    true >"$notes/$1.stalled"
    break
  done
  # With the notes and the spy both gone, the process has ended and its id is no longer ours.
  if [ ! -e "$call/$1.over" ] && { [ -d "$call" ] || kill -0 $$; }; then kill -KILL "$2"; fi
}

# Waits for the background process that was just started, as the step $1.
await() {
  process=$!
  watch "$1" "$process" </dev/null >/dev/null 2>&1 3<&- &
  wait "$process" 2>/dev/null
  status=$?
  true >"$call/$1.over"
  return "$status"
}

# Whether the caller held stdin open in silence, and only its own end closed it.
caller_left() {
  [ -e "$call/read.held-at" ] && [ "$(cat "$call/read.held-at")" = "$(wc -c <"$call/event")" ] &&
    sleep 0.2 && ! kill -0 "$PPID" 2>/dev/null
}

find_kind 0 && stdin=$kind
find_kind 1 && stdout=$kind
find_kind 2 && stderr=$kind
true >"$call/event"
printf '%s\0' "$stdin" "$stdout" "$stderr" "$PWD" "$@" >"$call/start"

if [ "$mode" = prints-first ] && [ "$stdout" != closed ]; then
  cat "$notes/filler" 2>/dev/null &
  await print
fi

if [ "$mode" = ignores ]; then
  # Only now: a caller may kill the hook as soon as its write breaks.
  exec </dev/null
elif [ "$stdin" = closed ]; then
  true >"$call/eof"
else
  # A background command would get /dev/null.
  exec 3<&0
  cat <&3 >>"$call/event" 2>/dev/null &
  if await read && ! caller_left; then true >"$call/eof"; fi
fi
true >"$call/done"
