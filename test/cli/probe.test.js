import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runProbe } from "../helpers/cli.js";
import { folderWith, shHook } from "../helpers/files.js";
import { isRunning } from "../helpers/processes.js";

const sound = shHook("cat >/dev/null");

test.each([
  [[], "name a hook"],
  [["--size", "big", sound], '"big"'],
  [["--size", "256M", sound], "256M"],
  [["--size", "1.5", sound], '"1.5"'],
  [["--size", "0", sound], "too small"],
  [["--timeout", "soon", sound], '"soon"'],
  [["--timeout", "0", sound], "above 0"],
  [["--env", "NAME", sound], '"NAME"'],
  [["--env", "1A=x", sound], '"1A"'],
  [["--checks", "some", sound], "some"],
  [["--format", "yaml", sound], "yaml"],
  [["--cwd", "/no/such/folder", sound], "/no/such/folder"],
  [["--shell", "cat", sound], "not both"],
  [["--shell", " "], "empty"],
  [["--nope", sound], "--nope"],
])("%j is refused by name", async (args, named) => {
  const { exitCode, stdout, stderr } = await runProbe(args);
  expect([exitCode, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(named);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test.each(["SIGINT", "SIGTERM"])("%s ends the hook and removes the scratch files", async (signal) => {
  const [TMPDIR, pids] = [folderWith(), `${folderWith()}/pids`];
  const hook = shHook('sleep 60 &\necho $$ $! >"$1.new"\nmv "$1.new" "$1"\nwait');
  const running = runProbe(["--timeout", "60", hook, pids], { env: { TMPDIR } });
  await expect.poll(() => existsSync(pids), { timeout: 30_000 }).toBe(true);
  expect(readdirSync(TMPDIR)).toHaveLength(1);

  running.kill(signal);
  expect(await running).toMatchObject({ signal, stdout: "", stderr: "" });
  expect(readdirSync(TMPDIR)).toEqual([]);
  const started = readFileSync(pids, "utf8").trim().split(" ");
  await expect.poll(() => started.filter(isRunning), { timeout: 10_000 }).toEqual([]);
});

test("a receipt is the same from run to run, whatever the hook prints", async () => {
  const folder = folderWith();
  const hook = shHook('cat >/dev/null\necho "$PWD $$" >&2\nexit 127');
  for (const name of ["a", "b"])
    await runProbe(["--checks", "drain", "--receipt", `${folder}/${name}`, hook]);
  const receipt = readFileSync(`${folder}/a`, "utf8");
  expect(JSON.parse(receipt).hooks[0].findings).toHaveLength(1);
  expect(readFileSync(`${folder}/b`, "utf8")).toBe(receipt);
});
