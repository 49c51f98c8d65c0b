# shellcheck shell=bash
# Arguments: the number of flags for the probe, those flags, then the hook's arguments.
set -euo pipefail
flags=("${@:2:$1}")
shift $(($1 + 1))

# shellcheck source=/dev/null
source "${findProgram:?}"

# A relative name keeps the build folder out of the receipt.
cp "${payloadPath:?}" payload.json

status=0
PATH=${hookSearchPath:?} "${probe:?}" "${flags[@]}" --find-interpreter --receipt "${out:?}" \
  -- "${hook:?}" "$@" >report || status=$?
cat report

if ((status != 0)); then
  # Without -L, Nix may show only the last ten lines, so the errors come again at the end.
  while IFS= read -r line; do
    if [[ $line == 'error['* ]]; then printf '%s\n' "$line"; fi
  done <report
  exit "$status"
fi
[[ -s $out ]]
