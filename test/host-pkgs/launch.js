import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";

/**
 * How the tests and the demo start Nix for the stand-in.
 * HOOKPROOF_NIX names another `nix`, and HOOKPROOF_NIX_ROOT a folder to hold a private store.
 */
export function nixLaunch() {
  // Only root may use the machine's store with settings of its own choosing.
  const ownRoot = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "hookproof/nix");
  const root = process.env.HOOKPROOF_NIX_ROOT || (process.getuid() === 0 ? "" : ownRoot);
  const settings = readFileSync(new URL("nix.conf", import.meta.url), "utf8");
  const { description, folders } = mountedNode();
  const own = `store = ${root || "local"}\nextra-sandbox-paths = ${folders.join(" ")}\n`;
  return {
    program: process.env.HOOKPROOF_NIX || "nix",
    /** What to put before a store path to reach it from outside Nix. */
    root,
    env: { NIX_CONFIG: settings + own, HOST_PKGS_NODE: description, NO_COLOR: "1" },
  };
}

/** The running Node and the npm on PATH, unless they are where the stand-in would copy them from. */
function mountedNode() {
  const node = realpathSync(process.execPath);
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "npm"));
  const npm = [join(node, "../../lib/node_modules/npm/bin/npm-cli.js"), ...onPath]
    .filter(existsSync)
    .map((path) => join(realpathSync(path), "../.."))
    .find((folder) => existsSync(join(folder, "bin/npm-cli.js")));
  if (npm === undefined || (node === "/usr/bin/node" && npm === "/usr/lib/node_modules/npm"))
    return { description: "", folders: [] };

  // The sandbox must stay without /usr/bin. Debian keeps parts of Node and npm in /usr/share.
  const prefix = dirname(dirname(node));
  const shown = prefix === "/usr" ? "/opt/node/node" : node;
  const folders = [prefix === "/usr" ? `${shown}=${node}` : prefix, "/usr/share/nodejs?"];
  if (!folders.some((folder) => npm.startsWith(`${folder.replace("?", "")}/`))) folders.push(npm);
  return { description: JSON.stringify({ node: shown, npm, version: process.version }), folders };
}
