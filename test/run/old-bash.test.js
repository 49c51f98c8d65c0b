import { readFileSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { recordIn } from "../../src/observe/shell-log.js";
import shellTracer from "../../src/observe/tracers/bash.tracer.sh";
import oldBashTracer from "../../src/observe/tracers/old-bash.tracer.sh";
import { folderWith } from "../helpers/files.js";

const HOOK = `set -euo pipefail
command=$(cat)
count=0; : $((count++)) "\${unset:=$((count++))}"
false | true || echo "lost \${PIPESTATUS[*]}"
sleep 0 & wait $!
[ "$(echo once >>runs; echo a)" = \`echo once >>runs; echo a\` ]
[[ $command =~ ^git\\ (push) && $command == *"--force"* ]] && echo "\${BASH_REMATCH[1]} $count"
case $command in *sudo*) exit 2 ;; esac
LC_ALL=C grep -qE 'rm|\`|\\$\\(' <<<"$command" 2>>runs || [ "$command" = "it's" ] || exit 3
`;

/** Any bash takes the way of one that cannot log to a file. */
async function run(isTraced) {
  const folder = folderWith({
    "hook.sh": HOOK,
    "trace/log": "",
    "trace/tracer.sh": shellTracer.replace("< 401", "> 0").replace(/@\w+@/g, ""),
    "trace/old-bash.sh": oldBashTracer,
  });
  const env = isTraced ? { HOOKPROOF_TRACE: `${folder}/trace`, BASH_ENV: `${folder}/trace/tracer.sh` } : {};
  const options = { cwd: folder, env, input: "git push --force", reject: false };
  const { exitCode, stdout, stderr } = await execa(
    process.env.HOOKPROOF_TEST_BASH ?? "bash",
    ["hook.sh"],
    options,
  );
  const records = readFileSync(`${folder}/trace/log`, "utf8")
    .split("\x1e")
    .flatMap((text) => recordIn(text, String) ?? []);
  const lines = records.map(({ at, expanded }) => `${at.line} ${expanded}`);
  return { lines, conduct: { exitCode, stdout, stderr, runs: readFileSync(`${folder}/runs`, "utf8") } };
}

test("the tracer for bash 3.2 sees what a hook compares, and changes nothing that it does", async () => {
  const [plain, traced] = await Promise.all([run(false), run(true)]);
  expect(plain.conduct).toEqual({
    exitCode: 3,
    stdout: "lost 1 0\npush 2",
    stderr: "",
    runs: "once\nonce\n",
  });
  expect(traced.conduct).toEqual(plain.conduct);
  expect(traced.lines).toEqual(
    expect.arrayContaining([
      "6 [",
      "7 [[ git push --force == *\\-\\-\\f\\o\\r\\c\\e* ]]",
      "8 : hookproof-case '=git push --force'",
      "9 grep -qE 'rm|`|\\$\\('",
      "9 '[' 'git push --force' = 'it'\\''s' ']'",
      "9 exit 3",
    ]),
  );
});
