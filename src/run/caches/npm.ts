import { join } from "node:path";
import { isJsonObject, type Json, tryParseJson, valueAt } from "../../support/json.js";
import { listingOf, PartialCopy, put } from "./copy.js";
import { folderOf, type Lender, npmNamesIn, textAt } from "./lender.js";
import { copyEntries, type Entry, entriesOf, urlOf } from "./npm-index.js";
import { npmSettingsOf, registriesOnly } from "./npmrc.js";

export const npm: Lender = {
  starts: /\b(?:npx|npm\W+(?:exec|x))\b/,
  miss: /\bENOTCACHED\b/,
  need: "a package that is not in npm's cache; run its npx command once with the network to put it there",
  cacheOf: (host) => folderOf(host, npmSettingsOf(host).get("cache"), ".npm"),

  async lend({ host, text, folder }) {
    const copy = new PartialCopy(npm.cacheOf(host), folder);
    const names = npmNamesIn(text);
    const installed = new Set<string>();
    for (const hash of await listingOf(copy.from, "_npx")) {
      const packages = dependenciesOf(tryParseJson(textAt(copy.from, "_npx", hash, "package.json")));
      if (packages.length === 0 || !packages.every((name) => names.has(name))) continue;
      await copy.take(join("_npx", hash));
      for (const name of packages) installed.add(name);
    }
    const isEmpty = (await copyDownloads(names, installed, copy)) === 0 && installed.size === 0;
    const npmrc = join(folder, "npmrc");
    await put(npmrc, isEmpty ? "" : registriesOnly(npmSettingsOf(host)));
    return {
      isEmpty,
      env: {
        ...{ npm_config_cache: folder, npm_config_userconfig: npmrc, npm_config_prefer_offline: "true" },
        ...{ npm_config_update_notifier: "false", npm_config_audit: "false" },
      },
      offline: { npm_config_offline: "true" },
      logFor({ sessionId }) {
        const logs = join(folder, "_logs", sessionId);
        return {
          env: { npm_config_logs_dir: logs },
          tellsOfMiss: async () => (await listingOf(logs)).some((log) => npm.miss.test(textAt(logs, log))),
        };
      },
    };
  },
};

/** npx looks a package up even when it has installed it. Any other also needs its dependencies. */
async function copyDownloads(
  names: Set<string>,
  installed: Set<string>,
  { from, to }: PartialCopy,
): Promise<number> {
  const byName = new Map<string, Entry[]>();
  for (const entry of await entriesOf(from)) {
    const name = /((?:@[^/]+\/)?[^/]+)(?:\/-\/.+\.tgz)?$/.exec(urlOf(entry).replace(/%2f/i, "/"))?.[1] ?? "";
    byName.set(name, [...(byName.get(name) ?? []), entry]);
  }
  let copied = 0;
  // A Set's iterator also visits what is added on the way.
  const wanted = new Set(names);
  for (const name of wanted) {
    const entries = byName.get(name) ?? [];
    const tarballs = entries.filter(({ key }) => key.endsWith(".tgz"));
    const listings = await copyEntries(
      entries.filter((entry) => !tarballs.includes(entry)),
      from,
      to,
    );
    const cached = listings
      .flatMap((listing) => Object.entries(valueAt(tryParseJson(String(listing)), ["versions"]) ?? {}))
      .filter(([version]) => tarballs.some(({ key }) => key.endsWith(`-${version}.tgz`)))
      .map(([, manifest]) => manifest as Json);
    copied += (await copyEntries(tarballs, from, to)).length;
    if (!installed.has(name)) for (const needed of cached.flatMap(dependenciesOf)) wanted.add(needed);
  }
  return copied;
}

export function dependenciesOf(manifest: Json | undefined): string[] {
  return ["dependencies", "optionalDependencies", "peerDependencies"].flatMap((kind) => {
    const listed = valueAt(manifest, [kind]);
    return isJsonObject(listed) ? Object.keys(listed) : [];
  });
}
