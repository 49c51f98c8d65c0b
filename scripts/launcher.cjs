#!/usr/bin/env node
// Installed as dist/cli/main.cjs. It runs one of two bundles with what V8 made of it in the build, which
// saves parsing it. Another version of Node turns that down, and parses the text.
const { readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const isSubcommand = /^[a-z]+$/.test(process.argv[2] ?? "");
const filename = `${__dirname}/${isSubcommand ? "commands" : "probe"}.cjs`;
const cachedData = readFileSync(`${filename}.v8`);
new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext()(require);
