# shellcheck shell=bash
# Proves the hooks that the job's config registers.
set -euo pipefail
node "${runner:?}" prove "${jobPath:?}" "${out:?}"
[[ -s $out ]]
