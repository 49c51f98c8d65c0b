# shellcheck shell=bash
# Writes bin/$program: the head, then a line that runs $hook. Arguments: those that the check gives the hook.
#
# Behind the prologue even a hook that never starts has drained, so the proof cannot tell. This script must.
set -euo pipefail

refuse() {
  printf 'hookproof: wrapHook: cannot execute %s: %s\n' "${hook:?}" "$1" >&2
  exit 1
}

# Prints where program $2 is on search path $1.
find_on() {
  [[ -n $1 ]] && PATH=$1 type -P -- "$2"
}

# An inherited function may be named exec.
exec_line() {
  printf 'builtin exec %s "$@"\n' "${*@Q}"
}

# A file with no #! line: only an attempt shows whether the kernel and the loader take it.
try_starting() {
  local status=0
  mkdir scratch
  # shellcheck disable=SC2016
  env -i -C scratch HOME="$PWD/scratch" PATH="${pinnedPath:?}" "$(type -P timeout)" --foreground -s KILL 5 \
    bash -c 'shopt -s execfail; exec "$0" "$@"; : >../not-started' "$hook" "$@" \
    </dev/null >/dev/null 2>errors || status=$?
  if [[ -e not-started ]]; then
    refuse "the system does not take it as a program. It may be for another platform, or lack its loader."
  fi
  if [[ $status == 127 && $(head -c 2000 errors) == *"error while loading shared libraries"* ]]; then refuse "$(<errors)"; fi
}

# A build has no /usr/bin/env or /bin/bash, and NixOS has little more. So a script is started with the
# interpreter of that name, and is itself left unchanged.
script_line() {
  local interpreter rest name found words=()
  [[ $1 != *$'\r' ]] || refuse "its #! line ends in a carriage return. Save it with LF line endings."
  read -r interpreter rest <<<"${1#'#!'}"

  if [[ $interpreter == "${NIX_STORE:?}"/* && ${interpreter##*/} != env ]]; then
    [[ -f $interpreter && -x $interpreter ]] || refuse "its interpreter $interpreter is not among its inputs."
    exec_line "$hook"
    return
  fi

  local settings=()
  if [[ ${interpreter##*/} == env ]]; then
    rest=${rest#-S}
    # env has a quoting language of its own.
    [[ $rest != *[\"\'\\\$]* ]] || refuse "its #! line holds quotes or variables. Use mkHook, and start it from the text."
    read -ra words <<<"$rest"
    while [[ ${words[0]-} == [A-Za-z_]*=* ]]; do
      settings+=("${words[0]}")
      words=("${words[@]:1}")
    done
    name=${words[0]-}
    words=("${words[@]:1}")
  else
    name=$interpreter
    [[ -z $rest ]] || words=("$rest")
  fi
  name=${name##*/}
  [[ -n $name ]] || refuse "its #! line names no interpreter."

  ((${#settings[@]} == 0)) || printf 'builtin export %s\n' "${settings[*]@Q}"
  if found=$(find_on "${pinnedPath:?}" "$name"); then
    exec_line "$found" "${words[@]}" "$hook"
  elif [[ -z ${tryStarting-} ]] || find_on "${inheritedPath-}" "$name" >/dev/null; then
    # Declared for the check alone: where the hook is used, its own #! line decides.
    printf '[[ ! -x %s ]] || %s\n' "${interpreter@Q}" "$(exec_line "$hook")"
    exec_line "$name" "${words[@]}" "$hook"
  else
    refuse "its interpreter \`$name\` is in none of the declared packages. Add that package to runtimeInputs."
  fi
}

# shellcheck source=/dev/null
source "${findProgram:?}"
[[ -f ${hook:?} ]] || refuse "there is no such file."
[[ -x $hook ]] || refuse "it has no run bit. Run chmod +x on it, and commit that if it is in git."

file=${out:?}/bin/${program:?}
mkdir -p "$out/bin"
cat "${headPath:?}" >"$file"
chmod 755 "$file"

IFS= read -r -n 512 first_line <"$hook" || true
case $first_line in
$'\xef\xbb\xbf#!'*) refuse "a byte order mark comes before its #! line. Save it without one." ;;
'#!'*) script_line "$first_line" >>"$file" ;;
*)
  [[ -z ${tryStarting-} ]] || try_starting "$@"
  exec_line "$hook" >>"$file"
  ;;
esac
