import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";

const folders = [];
afterAll(() => {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
});

/** A folder holding `files` (path to text) until the test file ends. Text that opens with #! is executable. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "hookproof-test-")));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
  }
  return folder;
}

const script = (name, interpreter) => (body) =>
  join(folderWith({ [name]: `#!${interpreter}\n${body}\n` }), name);

export const shHook = script("hook.sh", "/bin/sh");
export const bashHook = script("hook.sh", "/usr/bin/env bash");
export const nodeHook = script("hook.mjs", "/usr/bin/env node");
export const pythonHook = script("hook.py", "/usr/bin/env python3");
