# shellcheck shell=bash
# Arguments: FROM TO, for each output.
set -euo pipefail

while (($#)); do
  # A link at the top may be relative to a folder that is not copied, so that one alone is followed.
  cp -R -H "$1" "$2"
  shift 2
done
