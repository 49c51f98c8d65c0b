#!/usr/bin/env node
// Starts the bundle from what V8 compiled of it at build time, which saves a sixth of a small scan.
// Another version of Node turns that down, and compiles the text.
const { readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const filename = `${__dirname}/bundle.js`;
const cachedData = readFileSync(`${__dirname}/bundle.cache`);
new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext()(require);
