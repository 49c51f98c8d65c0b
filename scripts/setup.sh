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

# Takes the folder, and then the packages. Without micromamba it does nothing, and the tests that need them are skipped.
conda_install() {
  command -v micromamba >/dev/null || return 0
  echo "Installing ${*:2} from conda-forge into $1" >&2
  micromamba create -q -y -p "$1" -c conda-forge "${@:2}"
}

# Puts the program $1 of the package $2 first on PATH.
conda_program() {
  local folder=$QUICK_FOLDER/$1
  [ -x "$QUICK_FOLDER/first/$1" ] || conda_install "$folder" "$2"
  [ ! -x "$folder/bin/$1" ] || ln -sf "$folder/bin/$1" "$QUICK_FOLDER/first/"
}

has_recent_node() {
  hash -r
  command -v npm >/dev/null &&
    node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 1000 + +b >= 20019 ? 0 : 1)'
}

need_node() {
  has_recent_node && return
  conda_install "$NODE_FOLDER" nodejs=22
  has_recent_node && return
  need_programs node:nodejs npm update-ca-certificates:ca-certificates
  has_recent_node && return
  echo "This system's Node is older than 20.19. Installing Node 22 from npm into $NODE_FOLDER" >&2
  npm install --global --prefix "$NODE_FOLDER" --no-audit --no-fund node@22
  has_recent_node
}

# Debian has neither.
need_uv_and_bun() {
  { command -v uvx && command -v bunx; } >/dev/null || conda_install "$RUNNERS_FOLDER" uv=0.12 bun=1.3
}

# The tests start these thousands of times. jq 1.6 takes twenty times as long to start as 1.8,
# and a version manager's python3 eight times as long as Debian's.
need_quick_programs() {
  mkdir -p "$QUICK_FOLDER/first"
  [ ! -x /usr/bin/python3 ] || ln -sf /usr/bin/python3 "$QUICK_FOLDER/first/"
  conda_program jq jq=1.8
}

# The Python of a stock Mac, and `python` as many Linux machines have it.
need_other_pythons() {
  command -v python >/dev/null || ln -sf "$(command -v python3)" "$QUICK_FOLDER/first/python"
  conda_program python3.9 python=3.9
}

need_actionlint() {
  command -v actionlint >/dev/null || conda_program actionlint actionlint=1.7
}

# Installs the locked packages of the folder $1, unless they are there already.
need_packages() {
  [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ] ||
    (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund)
}
