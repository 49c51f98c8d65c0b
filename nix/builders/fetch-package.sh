# shellcheck shell=bash
# Argument: NAME@VERSION.
set -euo pipefail

# nixpkgs' Node has no roots of its own. The machine's bundle counts where Nix lets the build see it.
[[ -f ${NIX_SSL_CERT_FILE-} ]] || NIX_SSL_CERT_FILE=${certificates:?}
export NIX_SSL_CERT_FILE SSL_CERT_FILE=$NIX_SSL_CERT_FILE NODE_EXTRA_CA_CERTS=$NIX_SSL_CERT_FILE
export HOME=$PWD

npm pack --no-progress --ignore-scripts --loglevel=error --no-update-notifier "$1" >/dev/null
mv ./*.tgz "${out:?}"
# Nix 2.8 can kill a builder whose last command is not a builtin.
true
