# shellcheck shell=bash
# Sourced. If $hook is a package's folder, sets it to the package's only program.
if [[ -d ${hook:?} ]]; then
  programs=("$hook"/bin/*)
  if [[ ${#programs[@]} != 1 || ! -f ${programs[0]} ]]; then
    # shellcheck disable=SC2016
    printf 'hookproof: %s is a folder. Name the program in it, as in hook = "${package}/bin/NAME".\n' "$hook" >&2
    exit 1
  fi
  hook=${programs[0]}
fi
