import { expect, test } from "vitest";
import { switchesIn } from "../../src/hook/hints/gates.js";
import { codeLines } from "../../src/hook/hints/sources.js";
import { readingsIn } from "../../src/hook/hints/variables.js";

const namesIn = (source) => switchesIn(codeLines(source)).map(({ name }) => name);

test.each([
  "if ! ${X:-false}; then exit 0; fi\nwork",
  "X=${X:-false}\n$X || exit 0\nwork",
  '[ "$X" = off ] && exit 0; [ "$X" = deploy ] && work',
  'if [ "$X" = off ]; then exit 0; elif [ "$X" = deploy ]; then work; fi',
  "[[ $X -eq 0 ]] && exit 0\nwork",
  "X=${X:-OFF}\n[[ ${X,,} == off ]] && exit 0\nwork",
  '[ -n "$X" ] && { echo reset >/etc/flag; exit 0; }',
  '[ -n "$X" ] && exit $(work)',
  'if sh ./is-live.sh; then work; fi\n[ -n "$X" ] && exit 0\nexit 1',
  "if (process.env.X == null) process.exit(0);\nwork();",
  'const on = isLinux && process.env.X === "1";\nif (!on) process.exit(0);\nwork();',
  'if os.getenv("X") == None:\n    sys.exit(0)\nwork()',
  'if os.getenv("X", "off") == OFF:\n    sys.exit(0)\nwork()',
  'if os.getenv("X", "OFF").lower() == "off":\n    sys.exit(0)\nwork()',
  'if os.getenv("X") == "1":\n    sys.exit(work())',
  'if os.getenv("X"):\n    print("on", file=log)\n    sys.exit(0)',
])("may switch something on: %j", (source) => {
  expect(namesIn(source)).toEqual(["X"]);
});

test.each([
  '[ -n "$X" ] && exit 0\nexport X=1',
  '[ "${X:-0}" -gt 0 ] && exit 0',
  "(( ${X:-0} > 0 )) && exit 0",
  '[ "$X" = 1 ] && exit 0\necho "To bypass, run with X=1 git push" >&2',
  'if [ -n "$X" ]; then echo "skipped: X=$X" >&2; exit 0; fi',
  'const off = () => process.env.X === "1";\nif (off()) process.exit(0);',
  "(async () => {\n  if (process.env.X) return;\n})();",
  'if os.getenv("X", "On").lower() != "on":\n    print("off", file=sys.stderr)\n    sys.exit()',
])("only opts out: %j", (source) => {
  expect([readingsIn(codeLines(source)).map(({ name }) => name), namesIn(source)]).toEqual([["X"], []]);
});
