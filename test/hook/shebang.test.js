import { execaSync } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readShebang } from "../../src/hook/shebang.js";
import { folderWith } from "../helpers/files.js";

const scriptWith = (line) => `${folderWith({ script: `${line}\nbody\n` })}/script`;

test("a #! line is split as the kernel splits it", () => {
  const program = `${folderWith({ show: '#!/bin/sh\n[ $# = 1 ] || printf "%s" "$1"\n' })}/show`;
  const blanks = fc.string({ unit: fc.constantFrom(" ", "\t"), maxLength: 2 });
  const rest = fc.string({ unit: fc.constantFrom(" ", "\t", "-", "e", "é", "#", "'", "\r") });
  const property = fc.property(blanks, rest, (before, after) => {
    const script = scriptWith(`#!${before}${program} ${after}`);
    const { program: named, argument = "" } = readShebang(script);
    expect([named, argument]).toEqual([program, execaSync(script, { stripFinalNewline: false }).stdout]);
  });
  fc.assert(property, { seed: 13, numRuns: 40 });
});

test.each([
  ["#!/usr/bin/env python3", "python3"],
  ["#!/usr/bin/env -S A=1 node --no-warnings", "node"],
  ["#!/bin/bash -e", "/bin/bash"],
  ["# not one", undefined],
])("%j names the interpreter %s", (line, interpreter) => {
  expect(readShebang(scriptWith(line))?.interpreter).toBe(interpreter);
});
