# shellcheck shell=sh
# Makes one of a session's calls. usage: sh calls.sh SKIP TOOLS SECONDS HOOK...
# In a new sandbox each call would get the same process id, so SKIP ids are used up first.
skip=$1 tools=$2 seconds=$3
shift 3
while [ $((skip -= 1)) -ge 0 ]; do (:); done

# A second call waits until this FIFO is opened: by a tracer, which then holds the first call, or below.
if [ -n "${HOOKPROOF_GATE-}" ]; then
  (PATH=$tools && mkfifo "$HOOKPROOF_GATE") || exit
  {
    exec 3>"$HOOKPROOF_GATE"
    (PATH=$tools && rm "$HOOKPROOF_GATE")
    # It may need a lock that the first call holds, so that one goes on after a while.
    (PATH=$tools && exec sleep "$seconds") &
    exec 3>&-
    "$@" <"$HOOKPROOF_GATE-event" >"$HOOKPROOF_GATE-stdout" 2>"$HOOKPROOF_GATE-stderr"
    echo $? >"$HOOKPROOF_GATE-status"
    kill $!
  } >/dev/null 2>&1 &
fi

"$@"
status=$?
[ ! -p "${HOOKPROOF_GATE-}" ] || read -r _ <"$HOOKPROOF_GATE"
wait
exit $status
