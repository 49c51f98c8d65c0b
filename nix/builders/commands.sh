# shellcheck shell=bash
# Resolves the commands in the last $textLines lines of $hook, which are the user's text.
set -euo pipefail
tail -n "${textLines:?}" "${hook:?}" >text
node "${runner:?}" commands "${jobPath:?}" "${out:?}" text
[[ -s $out ]]
