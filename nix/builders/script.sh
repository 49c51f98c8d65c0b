# shellcheck shell=bash
# Writes the head and the body as bin/$program. Each argument is another name for it.
set -euo pipefail
file=${out:?}/bin/${program:?}

# Parsed by itself, so that an error's line number is the one in the user's text.
cp "${bodyPath:?}" text
bash -n -O extglob text

mkdir -p "$out/bin"
cat "${headPath:?}" text >"$file"
chmod 755 "$file"
for alias in "$@"; do ln -s "$program" "$out/bin/$alias"; done

# The user's own phases, with the names that they have in nixpkgs.
runHook() { eval "${!1-}"; }
export target=$file
if [[ -n ${checkPhase+set} ]]; then
  runHook checkPhase
else
  runHook preCheck
  runHook postCheck
fi
true
