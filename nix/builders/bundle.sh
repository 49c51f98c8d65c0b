# shellcheck shell=bash
# $sources and $packages hold words of the form PLACE=STORE_PATH. Arguments: flags for esbuild.
set -euo pipefail
mkdir project
cd project

for entry in ${sources:?}; do cp -R "${entry#*=}" "${entry%%=*}"; done
for entry in ${packages:?}; do
  mkdir -p "${entry%%=*}"
  tar -xzf "${entry#*=}" -C "${entry%%=*}" --strip-components=1 --no-same-owner --warning=no-unknown-keyword
  # Some tarballs hold folders that cannot be entered.
  chmod -R u+rwX "${entry%%=*}"
done

esbuild src/cli/main.ts "$@" --minify --outdir="${out:?}/dist/cli"
esbuild src/cli/nix-build.ts "$@" --minify --outdir="$out/dist/nix-build"
# It tells Node that the bundle is an ES module.
cp package.json "$out/package.json"
# Nix 2.8 can kill a builder whose last command is not a builtin.
true
