#!/usr/bin/env node
// Starts the bundle from what V8 compiled of it at build time, which saves a sixth of a small scan.
// Another version of Node turns that down, and compiles the text. On another platform it might crash instead.
const { existsSync, readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const filename = `${__dirname}/bundle.js`;
const cache = `${__dirname}/bundle.${process.platform}-${process.arch}.cache`;
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext()(require);
