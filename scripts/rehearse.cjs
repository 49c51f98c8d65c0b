// node rehearse.cjs BUNDLE ARG…: runs the bundle once, and saves what V8 has compiled by then for launcher.cjs.
// V8 compiles a function only when it is first called, so a cache made without a run holds little.
const { readFileSync, writeFileSync } = require("node:fs");
const { Script } = require("node:vm");

const [filename] = process.argv.splice(2, 1);
const script = new Script(readFileSync(filename, "utf8"));
script.runInThisContext()(require);
process.on("exit", () => {
  writeFileSync(`${filename}.v8`, script.createCachedData());
  // The verdict is of no interest: a machine that cannot run a trial can still build.
  process.exitCode = 0;
});
