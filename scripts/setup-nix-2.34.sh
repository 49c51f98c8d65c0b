#!/usr/bin/env bash
# Unpacks Debian forky's Nix 2.34 and its libraries into .cache/nix-2.34, for the tests.
# apt works on a state of its own there, so this needs no root and installs no system package.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$PWD/.cache/nix-2.34

is_installed() { [[ $("$folder/nix" --version 2>/dev/null) == *" 2.34."* ]]; }

fail() {
  echo "Cannot set up Nix 2.34: $1" >&2
  exit 2
}

# The mirror that serves this machine's own release.
debian_mirror() {
  local codename
  # shellcheck source=/dev/null
  codename=$(source /etc/os-release && echo "${VERSION_CODENAME-}")
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format '$(RELEASE) $(COMPONENT) $(REPO_URI)' 'Identifier: Packages' |
    awk -v codename="$codename" '($1 == codename || $1 ~ /stable$/) && $2 == "main" && !seen++ { print $3 }'
}

private_apt() {
  apt-get -qq -o Dir::State="$folder/apt" -o Dir::State::status="$folder/apt/status" -o Dir::Cache="$folder/apt" \
    -o Dir::Etc::SourceList="$folder/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::Etc::Preferences=/dev/null -o Dir::Etc::PreferencesParts=/dev/null -o APT::Default-Release= \
    -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none -o Acquire::Retries=3 "$@"
}

is_installed && exit
[[ -e /etc/debian_version ]] || fail "this script only knows Debian. Set HOOKPROOF_NIX to test with another Nix."
mirror=$(debian_mirror)
[[ -n $mirror ]] || fail "apt's sources name no Debian mirror."

echo "Unpacking Nix 2.34 from Debian forky into $folder" >&2
rm -rf "$folder/apt" "$folder/files"
mkdir -p "$folder"/apt/{lists,archives}/partial "$folder/files"
: >"$folder/apt/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg target=Packages] $mirror forky main" \
  >"$folder/apt/sources.list"
private_apt update
private_apt install -y --download-only --no-install-recommends nix-bin
for package in "$folder"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$folder/files"; done
rm -rf "$folder/apt"

cat >"$folder/nix" <<'WRAPPER'
#!/bin/sh
# It needs a newer C library than Debian 12's, so it starts through its own loader.
# Its build hook would be started without that loader, so there is none.
usr=$(dirname "$0")/files/usr
for loader in "$usr"/lib/*-linux-gnu/ld-linux-*.so.?; do
  exec "$loader" --argv0 nix --library-path "${loader%/*}" "$usr/bin/nix" --option build-hook "" "$@"
done
WRAPPER
chmod +x "$folder/nix"
is_installed || fail "what was unpacked does not run as Nix 2.34: $("$folder/nix" --version 2>&1)"
