# shellcheck shell=bash
# Sourced by ./demo and ./run-tests, from the project's root: installs what is missing.

NODE_FOLDER=$PWD/.cache/node
RUNNERS_FOLDER=$PWD/.cache/runners
QUICK_FOLDER=$PWD/.cache/quick
PATH=$QUICK_FOLDER/first:$NODE_FOLDER/bin:$PWD/node_modules/.bin:$PATH:$RUNNERS_FOLDER/bin

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

apt_install() {
  if ! command -v apt-get >/dev/null; then
    echo "Please install these first; this script only knows Debian's apt: $*" >&2
    exit 2
  fi
  echo "About to install system packages with apt-get: $*" >&2
  if [ -t 0 ]; then
    read -r -p "Go on? [Y/n] " answer
    [[ $answer != [nN]* ]] || exit 2
  fi
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Each argument is COMMAND or COMMAND:DEBIAN-PACKAGE.
need_programs() {
  local need missing=()
  for need in "$@"; do
    PATH=$PATH:/usr/sbin command -v "${need%%:*}" >/dev/null || missing+=("${need##*:}")
  done
  [ "${#missing[@]}" = 0 ] || apt_install "${missing[@]}"
}

has_recent_node() {
  hash -r
  command -v npm >/dev/null &&
    node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 1000 + +b >= 20019 ? 0 : 1)'
}

need_node() {
  has_recent_node && return
  if command -v micromamba >/dev/null; then
    echo "Installing Node 22 from conda-forge into $NODE_FOLDER" >&2
    micromamba create -q -y -p "$NODE_FOLDER" -c conda-forge nodejs=22
    return
  fi
  need_programs node:nodejs npm update-ca-certificates:ca-certificates
  has_recent_node && return
  echo "This system's Node is older than 20.19. Installing Node 22 from npm into $NODE_FOLDER" >&2
  npm install --global --prefix "$NODE_FOLDER" --no-audit --no-fund node@22
  has_recent_node
}

# Debian has neither. Without micromamba, their tests are skipped.
need_uv_and_bun() {
  if { command -v uvx && command -v bunx; } >/dev/null || ! command -v micromamba >/dev/null; then return; fi
  echo "Installing uv and bun from conda-forge into $RUNNERS_FOLDER" >&2
  micromamba create -q -y -p "$RUNNERS_FOLDER" -c conda-forge uv=0.12 bun=1.3
}

# The tests start these thousands of times. jq 1.6 takes twenty times as long to start as 1.8,
# and a version manager's python3 eight times as long as Debian's.
need_quick_programs() {
  mkdir -p "$QUICK_FOLDER/first"
  [ ! -x /usr/bin/python3 ] || ln -sf /usr/bin/python3 "$QUICK_FOLDER/first/"
  if [ -x "$QUICK_FOLDER/first/jq" ] || ! command -v micromamba >/dev/null; then return; fi
  echo "Installing jq from conda-forge into $QUICK_FOLDER" >&2
  micromamba create -q -y -p "$QUICK_FOLDER/jq" -c conda-forge jq=1.8
  ln -sf "$QUICK_FOLDER/jq/bin/jq" "$QUICK_FOLDER/first/"
}

# The Python of a stock Mac, and `python` as many Linux machines have it.
need_other_pythons() {
  command -v python >/dev/null || ln -sf "$(command -v python3)" "$QUICK_FOLDER/first/python"
  if [ -x "$QUICK_FOLDER/first/python3.9" ] || ! command -v micromamba >/dev/null; then return; fi
  echo "Installing Python 3.9 from conda-forge into $QUICK_FOLDER" >&2
  micromamba create -q -y -p "$QUICK_FOLDER/python-3.9" -c conda-forge python=3.9
  ln -sf "$QUICK_FOLDER/python-3.9/bin/python3.9" "$QUICK_FOLDER/first/"
}

need_actionlint() {
  if command -v actionlint >/dev/null || ! command -v micromamba >/dev/null; then return; fi
  echo "Installing actionlint from conda-forge into $QUICK_FOLDER" >&2
  micromamba create -q -y -p "$QUICK_FOLDER/actionlint" -c conda-forge actionlint=1.7
  ln -sf "$QUICK_FOLDER/actionlint/bin/actionlint" "$QUICK_FOLDER/first/"
}

# Installs the locked packages of the folder $1, unless they are there already.
need_packages() {
  [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ] ||
    (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund)
}
