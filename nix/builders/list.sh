# shellcheck shell=bash
# Lists the verdicts in the job's receipts.
set -euo pipefail

node "${runner:?}" list "${jobPath:?}" "${out:?}"
[[ -s $out ]]
