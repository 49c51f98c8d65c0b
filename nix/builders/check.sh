# shellcheck shell=bash
# Arguments: the number of flags for the probe, those flags, then the hook's arguments.
set -euo pipefail
flags=("${@:2:$1}")
shift $(($1 + 1))

# shellcheck source=/dev/null
source "${findProgram:?}"

# A relative name keeps the build folder out of the receipt.
cp "${payloadPath:?}" payload.json

PATH=${hookSearchPath:?} "${probe:?}" "${flags[@]}" --find-interpreter --receipt "${out:?}" -- "${hook:?}" "$@"
[[ -s $out ]]
