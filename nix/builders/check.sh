# shellcheck shell=bash
# Proves $hook with the job's options.
set -euo pipefail

# shellcheck source=/dev/null
source "${findProgram:?}"
node "${runner:?}" check "${jobPath:?}" "${out:?}" "${hook:?}"
[[ -s $out ]]
