import { execa } from "execa";
import { expect, test } from "vitest";
import { command } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";

const SPY = `const vm = require("node:vm");
Object.defineProperty(process, "arch", { value: process.env.ARCH });
vm.Script = class extends vm.Script {
  constructor(text, options) {
    super(text, options);
    console.error(options.cachedData !== undefined);
  }
};`;

test.for([
  [process.arch, "true"],
  ["s390x", "false"],
])("on %s, that the command starts from compiled code is %s", async ([ARCH, expected]) => {
  const spy = `${folderWith({ "spy.cjs": SPY })}/spy.cjs`;
  const { stderr } = await execa(process.execPath, ["-r", spy, command, "--version"], { env: { ARCH } });
  expect(stderr).toBe(expected);
});
