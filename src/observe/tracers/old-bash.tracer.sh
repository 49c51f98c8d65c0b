# shellcheck shell=bash disable=SC2016
# Before 4.1, as on a Mac, bash logs only to the hook's own stderr. So the DEBUG trap expands each command's words
# once more, and writes the record that a newer bash would. It must not fork: bash would lose the pipe that it is building.

_hookproof_log=_hookproof_note
# A line break would split the write, and let another process's record in.
_hookproof_write() {
  local _hookproof_record=$_hookproof_head$1
  ((${#_hookproof_record} > 4000)) || _hookproof_record=${_hookproof_record//$'\n'/$'\035'}
  printf '\036%s\n' "$_hookproof_record" >&219
}

_hookproof_words() {
  local _hookproof_word _hookproof_all='' _hookproof_quote="'\\''"
  for _hookproof_word; do
    case $_hookproof_word in '' | *[![:alnum:]_./:=-]*) _hookproof_word=\'${_hookproof_word//\'/$_hookproof_quote}\' ;; esac
    _hookproof_all+=" $_hookproof_word"
  done
  _hookproof_write "${_hookproof_all:1}"
}
_hookproof_note() { _hookproof_words : "$@"; }

# Cuts the redirections off _hookproof_text. Fails where expanding it would run or change something, or give other words.
_hookproof_is_inert() {
  local _hookproof_rest=$_hookproof_text _hookproof_in=-
  case $_hookproof_rest in *BASH_[SR]* | *FUNCNAME* | *RANDOM* | *[[:alnum:]_]=\(*) return 1 ;; esac
  while _hookproof_rest=${_hookproof_rest#"${_hookproof_rest%%[\\\'\"\`\$\<\>]*}"}; do
    case $_hookproof_in$_hookproof_rest in
      ?) return 0 ;;
      ?\\?*) _hookproof_rest=${_hookproof_rest:1} ;;
      -\'*\'*) _hookproof_rest=.${_hookproof_rest#\'*\'} ;;
      -\"*) _hookproof_in=q ;;
      q\"*) _hookproof_in=- ;;
      ?\`* | ?\$[\(\[?]* | -[\<\>]\(*) return 1 ;;
      ?\$\{*) case ${_hookproof_rest%%\}*} in *[\'=?\<\>]* | *++* | *\[*--*) return 1 ;; esac ;;
      -[\<\>]*)
        [[ $_hookproof_text == '[[ '* || $_hookproof_text == \(\(* ]] || {
          _hookproof_text=${_hookproof_text%"$_hookproof_rest"}
          _hookproof_text=${_hookproof_text% [0-9\&]}
          return 0
        } ;;
    esac
    _hookproof_rest=${_hookproof_rest:1}
  done
}

_hookproof_expand() {
  local _hookproof_text=$BASH_COMMAND _hookproof_terms
  # Settings for one program, such as LC_ALL=C.
  while [[ $_hookproof_text == *' '* && ${_hookproof_text%% *} == [[:alpha:]]*=* && ${_hookproof_text%% *} != *[\\\'\"\`\$\(]* ]]; do
    _hookproof_text=${_hookproof_text#* }
  done
  if [[ ${_hookproof_text%% *} == [[:alpha:]_]*=* || $_hookproof_text == 'case '* || $_hookproof_text == 'for '* || $_hookproof_text == 'select '* ]]; then
    _hookproof_write "$_hookproof_text"
  elif ! _hookproof_is_inert || [[ $_hookproof_text == \(\(*[\\\"]* || $_hookproof_text == '[[ '*[+-][+=-]*' -'[egln][eqt]' '* ]]; then
    _hookproof_write "${_hookproof_text%% *}"
  elif [[ $_hookproof_text == \(\(* ]]; then
    eval "_hookproof_write \"$_hookproof_text\""
  elif [[ $_hookproof_text != '[[ '* ]]; then
    eval "_hookproof_words $_hookproof_text"
  else
    # Only bash can tell which terms it gets to, and what is quoted in a pattern.
    local PS4=$'\036' _hookproof_file=$HOOKPROOF_TRACE/terms-$_hookproof_id
    eval "set -x; $_hookproof_text; set +x" 2>|"$_hookproof_file"
    IFS=$'\036' read -r -d '' -a _hookproof_terms <"$_hookproof_file"
    for _hookproof_text in "${_hookproof_terms[@]}"; do
      [[ $_hookproof_text != '[[ '* ]] || _hookproof_write "${_hookproof_text%$'\n'}"
    done
  fi
}

# Takes the statuses, the line, and the hook's arguments.
_hookproof_step() {
  local _hookproof_flags=$- _hookproof_seen=$_hookproof_last _hookproof_line=$2
  [[ ${BASH_SOURCE[1]-} != "$HOOKPROOF_TRACE"/* && $BASH_COMMAND != _hookproof_* ]] || return 0
  _hookproof_last=$2:$BASH_COMMAND
  # At the start of a function or of a trap, bash still names the command before.
  [[ ${_hookproof_seen#*:} != "$BASH_COMMAND" || $_hookproof_seen == "$_hookproof_last" || $_hookproof_end ]] || return 0
  # It counts a command line's lines from 0.
  [[ ${BASH_SOURCE[1]-} ]] || _hookproof_line=$(($2 + 1))
  # There is no BASHPID. What the command forks inherits this.
  _hookproof_id=$$.$BASH_SUBSHELL.$2.$((++_hookproof_count))
  _hookproof_head=${BASH_SOURCE[1]-}$'\037'$_hookproof_line$'\037'$$$'\037'$BASH_SUBSHELL$'\037'$_hookproof_id$'\037'$1$'\037'$BASH_COMMAND$'\037'
  if [[ $_hookproof_end ]]; then
    _hookproof_note hookproof-end
    return
  fi
  shift 2
  set +eux
  _hookproof_expand "$@" 2>/dev/null
  [[ $_hookproof_flags != *u* ]] || set -u
  [[ $_hookproof_flags != *e* ]] || set -e
  _hookproof_before "$@"
  [[ $_hookproof_flags != *x* ]] || set -x
}

_hookproof_trace() { :; }
_hookproof_last='' _hookproof_end='' _hookproof_count=0
# A redirection can set a variable before the DEBUG trap looks.
trap '{ :; } <"${_hookproof_end:=/dev/null}"' EXIT
set -T
# Any command in the trap would reset PIPESTATUS and $_.
# shellcheck disable=SC2154,SC2064
trap "$_hookproof_pausing"'case $BASH_COMMAND in *PIPESTATUS* | *\$_ | *\$_[!_[:alnum:]]* | *\$\{_\}*) ;; *) _hookproof_step "$? ${PIPESTATUS[*]-}" "$LINENO" ${1+"$@"} || : ;; esac' DEBUG
