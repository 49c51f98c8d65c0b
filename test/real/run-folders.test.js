import { expect, test } from "vitest";
import { firstProgramOf } from "../../src/real/run-folders.js";

test.for([
  ["git push --force && ls", "git", "push' '--force"],
  ["A=$(pwd) git >log push 2>&1", "git", "push"],
  ["git commit -m 'a b' $(date +%s) ~", "git", "commit' '-m' ''a b'' '*' '*"],
  ["ls\n# more", "ls", "''"],
])("a stand-in notes %j", ([command, name, pattern]) => {
  expect(firstProgramOf(command)).toEqual({ name, pattern });
});

test.for(["", "cd x && git push", "./run", "(git push)", "f() { ls; }", "A=1; ls", "bash x", "$tool a"])(
  "no stand-in notes %j",
  (command) => {
    expect(firstProgramOf(command)).toBeUndefined();
  },
);
