import { expect, test } from "vitest";
import { readJsonPayload } from "../../src/events/payload-file.js";
import { runProbe } from "../helpers/cli.js";
import { folderWith, shHook } from "../helpers/files.js";

const event = '{\r\n  "hook_event_name": "Stop",\r\n  "note": "café"\r\n}\r\n';
const cwd = folderWith({
  "bom.json": `\ufeff${event}`,
  "utf16.json": Buffer.from(`\ufeff${event}`, "utf16le"),
  "latin1.json": Buffer.from(event, "latin1"),
  "prose.json": "deny this",
  "empty.json": "",
  "list.json": "[]",
  "deep.json": `{"a":${"[".repeat(5000)}${"]".repeat(5000)}}`,
});

test.each(["bom.json", "utf16.json"])("%s reads like a clean file", (name) => {
  expect(readJsonPayload(`${cwd}/${name}`)).toEqual({ hook_event_name: "Stop", note: "café" });
});

test.each([
  [["--payload", "prose.json"], "prose.json is not JSON"],
  [["--payload", "empty.json"], "empty.json is not JSON: it is empty"],
  [["--payload", "latin1.json"], "latin1.json is not UTF-8"],
  [["--payload", "list.json"], "list.json must be one JSON object"],
  [["--payload", "deep.json"], "deep.json nests deeper"],
  [["--payload", "none.json"], "cannot read the payload none.json"],
  [["--payload", "/dev/zero"], "/dev/zero is larger than the limit"],
  [["--payload", "bom.json", "--event", "PreToolUse"], "bom.json is a Stop event"],
  [["--caller", "emacs"], 'unknown caller "emacs"'],
  [["--ignore", "everything"], '"everything"'],
  [["--checks", "drain", "--expect", "deny"], "needs all checks"],
])("%j is refused by name", async (flags, message) => {
  const { exitCode, stderr } = await runProbe([...flags, shHook("cat")], { cwd });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});
