# shellcheck shell=bash
# Checks the last $textLines lines of $hook, behind the $settingLines lines that set its options and
# variables. Arguments: flags for ShellCheck.
set -euo pipefail
export LC_ALL=C.UTF-8

tail -n "$((${settingLines:?} + ${textLines:?}))" "${hook:?}" >both
{
  # After a first command, a directive holds for the next command alone.
  printf ':\n# shellcheck disable=all\n{ :\n'
  head -n "$settingLines" both
  printf '}\n'
  tail -n "$textLines" both
} >text
added=$((settingLines + 4))

status=0
shellcheck --shell=bash "$@" text >report || status=$?
while IFS= read -r line; do
  [[ $line =~ ^In\ text\ line\ ([0-9]+):$ ]] && line="In text line $((BASH_REMATCH[1] - added)):"
  printf '%s\n' "$line"
done <report
((status == 0)) || exit "$status"
printf '{ "version": 1, "ok": true }\n' >"${out:?}"
