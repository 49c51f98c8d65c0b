import { lstatSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Host } from "../../support/host.js";
import { tryParseJson } from "../../support/json.js";
import { listingOf, PartialCopy } from "./copy.js";
import { bareAddress, folderOf, type Lender, npmNamesIn, textAt } from "./lender.js";
import { dependenciesOf } from "./npm.js";
import { npmSettingsOf } from "./npmrc.js";

export const bun: Lender = {
  starts: /\bbunx?\b/,
  miss: /^error: [A-Z]\w+ downloading (?:package manifest|tarball)/m,
  need: "a package that is not in bun's cache; give it an exact version, and run its bunx command once with the network to put it there",
  cacheOf(host) {
    const { BUN_INSTALL_CACHE_DIR: chosen, BUN_INSTALL: root, XDG_CACHE_HOME: caches } = host.env;
    return folderOf(
      host,
      chosen,
      root && join(root, "install/cache"),
      join(caches || "", ".bun/install/cache"),
    );
  },

  async lend({ host, text, folder }) {
    const names = npmNamesIn(text);
    const cache = new PartialCopy(bun.cacheOf(host), join(folder, "cache"));
    await copyPackages(names, cache);
    const installs = await copyInstalls(names, host, join(folder, "installs"));
    const isEmpty = cache.taken.size === 0 && installs.length === 0;
    const registry = isEmpty ? undefined : registryOf(host);
    return {
      isEmpty,
      env: { BUN_INSTALL_CACHE_DIR: cache.to, ...(registry && { BUN_CONFIG_REGISTRY: registry }) },
      offline: { BUN_CONFIG_HTTP_RETRY_COUNT: "0" },
      furnish(workspace) {
        for (const path of installs)
          workspace.link(join(workspace.tmp, path), join(folder, "installs", path));
      },
    };
  },
};

/** A package lies in NAME@VERSION…, with links to those in NAME, and its versions are listed in some HASH.npm. */
async function copyPackages(names: ReadonlySet<string>, copy: PartialCopy): Promise<void> {
  const wanted = new Set(names);
  const found: string[] = [];
  for (const name of wanted) {
    const versions = (await listingOf(copy.from, name)).filter((version) => /^\d.*@@/.test(version));
    if (versions.length === 0) continue;
    found.push(name);
    await copy.take(name);
    for (const version of versions) {
      const manifest = tryParseJson(textAt(copy.from, name, version, "package.json"));
      for (const needed of dependenciesOf(manifest)) wanted.add(needed);
    }
  }
  for (const file of found.length > 0 ? await listingOf(copy.from) : []) {
    const listing = file.endsWith(".npm") ? await readFile(join(copy.from, file)) : undefined;
    if (found.some((name) => listing?.includes(`/${name}/-/`))) await copy.take(file);
  }
}

/** bunx keeps what it ran in TMPDIR, and without an exact version looks nowhere else. Gives the paths to link. */
async function copyInstalls(names: ReadonlySet<string>, host: Host, folder: string): Promise<string[]> {
  const uid = process.getuid?.();
  const copy = new PartialCopy(host.env.TMPDIR || "/tmp", folder);
  const paths: string[] = [];
  for (const name of names) {
    const [outer = "", inner] = `bunx-${uid}-${name}`.split("/");
    const parent = inner === undefined ? "" : outer;
    for (const entry of await listingOf(copy.from, parent)) {
      const install = join(parent, entry);
      if (!entry.startsWith(`${inner ?? outer}@`)) continue;
      // Anyone can make a folder of that name there.
      if ([parent || install, install].some((path) => lstatSync(join(copy.from, path)).uid !== uid)) continue;
      await new PartialCopy(join(copy.from, install), join(folder, install)).take("");
      paths.push(...(await listingOf(folder, install)).map((child) => join(install, child)));
    }
  }
  return paths;
}

function registryOf(host: Host): string | undefined {
  const bunfig = textAt(folderOf(host, host.env.XDG_CONFIG_HOME), ".bunfig.toml");
  const inBunfig = /^\s*registry\s*=.*?["'](https?:[^"']+)/m.exec(bunfig)?.[1];
  return bareAddress(host.env.BUN_CONFIG_REGISTRY || (inBunfig ?? npmSettingsOf(host).get("registry")));
}
