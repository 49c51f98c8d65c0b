import { chmodSync, existsSync, linkSync, readFileSync, symlinkSync } from "node:fs";
import { execa } from "execa";
import { describe, test } from "vitest";
import { command, runProbe } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";

const HOOK = '#!/bin/sh\ncat >/dev/null\ntouch "${0%/*}/ran"\n';
const QUICK = ["--checks", "drain", "--size", "1K"];
const read = (cwd, name) => readFileSync(`${cwd}/${name}`, "utf8");
const probeIn = (cwd, ...args) => runProbe([...QUICK, "--receipt", ...args], { cwd });

describe.concurrent("--receipt", () => {
  test.for([
    ["hook.sh", "./hook.sh"],
    ["./hook.sh", "working"],
    ["link", "./hook.sh"],
    ["hard", "./hook.sh"],
    ["notes.txt", "./hook.sh"],
    ["hooks.json", "./hook.sh"],
    ["null.json", "./hook.sh"],
    ["empty-hook", "./empty-hook"],
  ])("%s before %s is refused, and nothing runs", async ([file, hook], { expect }) => {
    const cwd = folderWith({
      "hook.sh": HOOK,
      "notes.txt": "mine",
      "hooks.json": '{"version":1,"hooks":[]}',
      "null.json": "null",
      "empty-hook": "",
    });
    chmodSync(`${cwd}/empty-hook`, 0o755);
    symlinkSync("hook.sh", `${cwd}/link`);
    linkSync(`${cwd}/hook.sh`, `${cwd}/hard`);
    const before = read(cwd, file);
    const result = await probeIn(cwd, file, hook);
    expect(read(cwd, file)).toBe(before);
    expect(result).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringContaining(file) });
    expect(existsSync(`${cwd}/ran`)).toBe(false);
  });

  test.for([".", "missing/receipt", ""])("%j is refused before the hook runs", async (file, { expect }) => {
    const cwd = folderWith({ "hook.sh": HOOK });
    expect((await probeIn(cwd, file, "./hook.sh")).exitCode).toBe(2);
    expect(existsSync(`${cwd}/ran`)).toBe(false);
  });

  test("keeps a file that appears while the hook runs", async ({ expect }) => {
    const cwd = folderWith({ "hook.sh": `${HOOK}echo mine >"\${0%/*}/late"\n` });
    expect((await probeIn(cwd, "late", "./hook.sh")).exitCode).toBe(2);
    expect(read(cwd, "late")).toBe("mine\n");
  });

  test("replaces an empty file, and then its own receipt", async ({ expect }) => {
    const cwd = folderWith({ "hook.sh": HOOK, receipt: "" });
    for (const word of ["first", "second"]) {
      expect((await probeIn(cwd, "receipt", "./hook.sh", word)).exitCode).toBe(0);
      expect(JSON.parse(read(cwd, "receipt")).hooks[0].command).toBe(`./hook.sh ${word}`);
    }
  });

  test.for([
    '"$@" /dev/stdout ./hook.sh >>log',
    '"$@" /dev/stdout ./hook.sh | cat >>log',
    '"$@" /dev/stderr ./hook.sh 2>>log',
    '"$@" /dev/fd/3 ./hook.sh 3>&1 >/dev/null | cat >>log',
  ])("goes to a stream, and cuts no log: %s", async (line, { expect }) => {
    const cwd = folderWith({ "hook.sh": HOOK, log: "earlier\n" });
    await execa("sh", ["-c", line, "sh", process.execPath, command, ...QUICK, "--receipt"], { cwd });
    expect(read(cwd, "log")).toMatch(/^earlier\n\{\n {2}"version": 1,\n {2}"ok": true/);
  });
});
