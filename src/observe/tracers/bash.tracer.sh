# shellcheck shell=bash
# bash reads this file through BASH_ENV, and then logs each command. observe/shell-log.ts reads the log.
# Nothing here may fail or leave a name without its prefix, since it runs in the hook's own shell.
_hookproof_log=:

# A hook's own `exec 10>` would close a descriptor that bash had chosen.
exec 219>>"$HOOKPROOF_TRACE/log"

_hookproof_trace() {
  PS4=$'\036${BASH_SOURCE-}\037$LINENO\037$$\037$BASH_SUBSHELL\037$BASHPID\037$? ${PIPESTATUS[*]-}\037$BASH_COMMAND\037'
  BASH_XTRACEFD=219
  set -x
}

# The log has neither the value that a `case` looks at, nor those in its patterns.
_hookproof_case() {
  local _hookproof_word=${BASH_COMMAND#case } _hookproof_subject=
  # shellcheck disable=SC2016
  [[ $_hookproof_word == *'$('* || $_hookproof_word == *'`'* ]] || eval "_hookproof_subject==${_hookproof_word% in*}"
  "$_hookproof_log" hookproof-case ${_hookproof_subject:+"$_hookproof_subject"} @patternVariables@
}

# sh cannot log to a file, so bash stands in for it.
_hookproof_exec() {
  local _hookproof_first=
  [[ ${1-} != -- ]] || shift
  [[ ! -f ${1-} || ! -x $1 ]] || IFS= read -r -n 100 _hookproof_first <"$1" || :
  case ${1-}:$_hookproof_first in
    sh:* | dash:* | */bin/sh:* | */bin/dash:*) builtin exec "$BASH" -O xpg_echo "${@:2}" ;;
    *:'#!'*/bin/sh' -e'*) builtin exec "$BASH" -O xpg_echo -e "$@" ;;
    *:'#!'*/bin/sh* | *:'#!'*/bin/dash* | *:'#!'*'/env sh'*) builtin exec "$BASH" -O xpg_echo "$@" ;;
  esac
  builtin exec -- "$@"
}

_hookproof_before() {
  _hookproof_trace
  case $BASH_COMMAND in
    'case '*) _hookproof_case "$@" ;;
    # Whoever asks for a program's path must not get the name of a function below.
    'command -v '* | 'type '*) ((BASH_SUBSHELL == 0)) || unset -f grep jq sh ;;
    'exec '[-0-9\<\>\&\{]*) [[ $BASH_COMMAND != 'exec -- '* ]] || eval "_hookproof_$BASH_COMMAND" ;;
    'exec '* | 'builtin exec '*) eval "_hookproof_${BASH_COMMAND#builtin }" ;;
  esac
}

# Nor has the log a program's stdin or its status.
_hookproof_grep() {
  local _hookproof_word _hookproof_files=-1 _hookproof_input _hookproof_status=0
  for _hookproof_word in "${@:2}"; do
    [[ $_hookproof_word == -* && $_hookproof_word != -*[' |']* ]] || _hookproof_files=$((_hookproof_files + 1))
    [[ $_hookproof_word != -*[rRz]* || $_hookproof_word == --* ]] || _hookproof_files=1
  done
  if ((_hookproof_files > 0)); then
    _hookproof_status "$@"
    return
  fi
  IFS= read -r -d '' _hookproof_input || :
  command "$@" < <(printf %s "$_hookproof_input") || _hookproof_status=$?
  "$_hookproof_log" hookproof-result "$_hookproof_status" "$_hookproof_input"
  return "$_hookproof_status"
}

_hookproof_status() {
  local _hookproof_status=0
  command "$@" || _hookproof_status=$?
  "$_hookproof_log" hookproof-result "$_hookproof_status"
  return "$_hookproof_status"
}

if type -P grep >/dev/null; then grep() { _hookproof_grep grep "$@"; }; fi
if type -P jq >/dev/null; then jq() { _hookproof_status jq "$@"; }; fi
# The scripts for sh that the hook is known to start by their paths.
for _hookproof_script in sh /bin/sh @shScripts@; do
  eval "function $_hookproof_script { (_hookproof_exec \"\$FUNCNAME\" \"\$@\"); }" 2>/dev/null || :
done

# Where shell/calls.sh wants a second call to be made, this one waits for it.
_hookproof_pause() { read -r _hookproof_line <"$HOOKPROOF_GATE"; } 2>/dev/null
# shellcheck disable=SC2016
_hookproof_pausing=${HOOKPROOF_PAUSE:+'case ${_hookproof_-}$LINENO:$BASH_COMMAND in "${HOOKPROOF_PAUSE%:*}":*"${HOOKPROOF_PAUSE#*:}"*) _hookproof_pause || : hookproof-went-on ;; esac; '}

if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 401)); then
  # shellcheck source=/dev/null
  . "$HOOKPROOF_TRACE/old-bash.sh"
  return
fi

# Only the next command's record shows how a pipe has ended.
trap ': hookproof-end' EXIT
# The trap also undoes a hook's own `set +x` and PS4. Only on its first line is LINENO the hook's.
set -T
_hookproof_trace
# shellcheck disable=SC2154,SC2064
trap "$_hookproof_pausing"'case ${_hookproof_-}$-:${PS4:0:1}:$BASH_COMMAND in *:?:case\ * | *:?:command\ -v\ * | *:?:type\ * | *:?:exec\ * | *:?:builtin\ exec\ *) _hookproof_before "$@" ;;
  *x*:[[:cntrl:]]:*) ;;
  *) _hookproof_trace ;;
esac' DEBUG
