# shellcheck shell=bash
# Reads a config, and writes it if no hook of it would go unproven: a copy of $copyOf, a folder of the
# arguments (NAME FILE, for each), or else the job's settings.
set -euo pipefail
node "${runner:?}" survey "${jobPath:?}" settings

if [[ -n ${copyOf-} ]]; then
  cp -R -H "$copyOf" "${out:?}"
elif (($#)); then
  mkdir "$out"
  while (($#)); do
    ln -s "$2" "$out/$1"
    shift 2
  done
else
  mv settings "$out"
fi
[[ -e $out ]]
