import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folderWith } from "../../helpers/files.js";
import {
  after,
  bash,
  drained,
  hookWith,
  isBash3,
  lacksMounts,
  noWritableFolder,
  payload,
  processesWith,
  send,
  start,
} from "./support.js";

const SHELL_STATE = `echo "status $? last job $(set +u; echo "[$!]") flags $- name $0"; wait; jobs
printf '[%s]' "$@"; umask; set +o; shopt; trap; declare -F; echo "[$IFS]"
set | grep -oE '^[[:alnum:]_]+=' | grep -vE '^(PIPESTATUS|S?RANDOM|BASH_ARG.|BASH_COMMAND|_)='
env | grep -vE '^(_|SHLVL)=' | sort
grep -E '^Sig(Ign|Blk)' /proc/self/status
ls /proc/self/fd; cat <&7; cat <&4
cat; echo complaint >&2; exit 42`;

const FORMS = [
  ["spooled", [], false],
  ["spooled in a second folder", after("export TMPDIR=/missing"), false],
  ["streamed", noWritableFolder, lacksMounts],
];

describe.each(FORMS)("a %s event", (_, launcher, skip) => {
  test
    .skipIf(skip)
    .each([
      {},
      { SHELLOPTS: "errexit:nounset:pipefail:noclobber:noglob" },
      { SHELLOPTS: "allexport" },
      { SHELLOPTS: "monitor" },
      { POSIXLY_CORRECT: "1" },
      { BASHOPTS: "lastpipe:nocasematch:failglob" },
      { BASHOPTS: "expand_aliases:inherit_errexit:shift_verbose" },
      { TMOUT: "0.0001", IFS: "0123456789", file: "/", capped: "/", pid: "1", LC_ALL: "C.UTF-8" },
      { "BASH_FUNC_cat%%": '() { command cat "$@"; }', "BASH_FUNC_rm%%": "() { :; }" },
    ])("leaves the body the shell that it would have had, under %j", async (inherited) => {
    const hook = hookWith(SHELL_STATE, { cap: 100 });
    const folder = folderWith({ four: "four\n", seven: "seven\n" });
    const caller = after(`umask 027; exec 4<${folder}/four 7<${folder}/seven`);
    const settings = Object.entries(inherited).map((pair) => pair.join("="));
    const run = async () => {
      const command = [...launcher, ...caller, "env", ...settings, hook, "a b", "", "-x", "$(c)\n"];
      const { stdout, stderr, status } = await send(command, "event");
      // A streamed body on bash 3.2 ignores INT and QUIT, and has spare copies of its stdin.
      const known = isBash3 && launcher === noWritableFolder ? /^(SigIgn.*|6[23])\n/gm : "";
      return { stdout: stdout.replace(known, ""), stderr, status };
    };
    const wrapped = await run();
    writeFileSync(hook, `#!${bash}\n${SHELL_STATE}\n`);
    expect(wrapped).toEqual(await run());
    expect(wrapped).toMatchObject({ status: 42, stdout: expect.stringMatching(/seven\nfour\nevent$/) });
  });

  test.skipIf(skip)("needs no PATH, stdout or stderr", async () => {
    const hook = hookWith('read -r line; [[ $line == event && $PATH == "" ]] && exit 9');
    const result = await send([...launcher, ...after("exec >&- 2>&-"), "env", "PATH=", hook], "event\n");
    expect(result).toMatchObject({ status: 9, ...drained });
  });

  const signals = ["SIGTERM", "SIGHUP", ...(isBash3 && launcher === noWritableFolder ? [] : ["SIGINT"])];
  test.skipIf(skip).each(signals)("lets the body trap %s", async (signal) => {
    const body = `trap 'exit 5' ${signal}; echo ready; while :; do sleep 0.02; done`;
    const { child, done } = start([...launcher, hookWith(body)]);
    child.stdin.end("event");
    await once(child.stdout, "data");
    child.kill(signal);
    expect(await done).toMatchObject({ status: 5, stderr: "" });
  });

  test.skipIf(skip)("lets a signal end the body", async () => {
    const { child, done } = start([...launcher, hookWith("echo ready; exec sleep 100")]);
    child.stdin.end("event");
    await once(child.stdout, "data");
    child.kill("SIGTERM");
    expect(await done).toMatchObject({ signal: "SIGTERM", stderr: "" });
  });
});

test("the body has the pid that the caller started", async () => {
  const { child, done } = start([hookWith("exec sh -c 'echo $$'")]);
  child.stdin.end("event");
  expect((await done).stdout).toBe(`${child.pid}\n`);
});

test("a wait for idleness leaves no trace either", async () => {
  const body = 'declare -F; trap; echo "${!-none}" "${!hookproof@}"; ls /proc/self/fd';
  const plain = await start([bash, "--norc", "-c", body]).done;
  expect((await start([hookWith(body, { idleSeconds: 0.1 })]).done).stdout).toBe(plain.stdout);
});

// bash 3.2 waits out an INT that its children did not get.
test.each(["SIGTERM", "SIGHUP", ...(isBash3 ? [] : ["SIGINT"])])(
  "%s during the drain leaves nothing behind",
  async (signal) => {
    const TMPDIR = folderWith();
    // The shell in front keeps the pipe open, as Node would not once the hook has gone.
    const caller = 'cat | env TMPDIR="$1" sh -c \'echo $$; exec "$0"\' "$0"';
    const { child, done } = start(["sh", "-c", caller, hookWith("echo ran", { idleSeconds: null }), TMPDIR]);
    const pid = Number(await once(child.stdout, "data"));
    await new Promise((resolve) => child.stdin.write(payload(2_000_000), resolve));
    expect(processesWith(TMPDIR).length).toBeGreaterThan(1);
    process.kill(pid, signal);
    await expect.poll(() => processesWith(TMPDIR), { timeout: 30_000 }).toEqual([]);
    child.stdin.end();
    expect(await done).toMatchObject({
      stdout: `${pid}\n`,
      status: 128 + { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 }[signal],
    });
    expect(readdirSync(TMPDIR)).toEqual([]);
  },
);
