// npm runs this to build the package from git. It may have installed nothing yet, so only Node is used.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const { npm_config_global: global, npm_config_install_links: copiesLinks, npm_execpath: npm } = process.env;

function runNpm(...args) {
  // npm pack --json and --dry-run hand their settings down, and the former owns stdout.
  const { status } = spawnSync(process.execPath, [npm, ...args, "--dry-run=false"], {
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) process.exit(status ?? 1);
}

// Otherwise npm links the command to this clone, deletes the clone, and reports success.
if (global === "true" && copiesLinks !== "true" && /[\\/]git-clone[^\\/]*$/.test(process.cwd())) {
  console.error("hookproof: a global install from git needs the flag --install-links");
  process.exit(1);
}
if (!existsSync("node_modules/.bin/esbuild")) {
  runNpm(
    "ci",
    "--global=false",
    "--prefix",
    ".",
    "--ignore-scripts",
    "--include=dev",
    "--no-audit",
    "--no-fund",
  );
}
runNpm("run", "build", "--global=false", "--prefix", ".");
