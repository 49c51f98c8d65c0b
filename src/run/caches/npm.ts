import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { textAt } from "../../support/files.js";
import { listFolder, pathsIn } from "../../support/folders.js";
import type { Host } from "../../support/host.js";
import { asObject, type Json, tryParseJson, valueAt } from "../../support/json.js";
import { groupBy, remembered } from "../../support/maps.js";
import { inParallel } from "../../support/tasks.js";
import type { Workspace } from "../workspace.js";
import type { PackageRunner } from "./copy.js";
import { bareAddress, PartialCopy, put, settingPath, withoutCredentials } from "./copy.js";

const PACKAGE_NAME = /((?:@[^/]+\/)?[^/]+)(?:\/-\/.+\.tgz)?$/;
const QUIET = {
  npm_config_prefer_offline: "true",
  npm_config_update_notifier: "false",
  npm_config_audit: "false",
};

export const npm: PackageRunner = {
  starts: /\b(?:npx|npm\W+(?:exec|x))\b/,
  miss: /\bENOTCACHED\b/,
  need: "a package that is not in npm's cache; run its npx command once with the network to put it there",
  offline: { npm_config_offline: "true" },
  cacheOf: (host) => settingPath(host, npmSettingsOf(host).get("cache"), ".npm"),

  async copy(text, folder, host) {
    const copy = new PartialCopy(npm.cacheOf(host), folder);
    const names = npmNamesIn(text);
    const installed = new Set<string>();
    for (const hash of listFolder(copy.from, "_npx")) {
      const packages = dependenciesOf(tryParseJson(textAt(copy.from, "_npx", hash, "package.json")));
      if (packages.length === 0 || !packages.every((name) => names.has(name))) continue;
      await copy.take(join("_npx", hash));
      for (const name of packages) installed.add(name);
    }
    const isEmpty = (await copyDownloads(names, installed, copy)) === 0 && installed.size === 0;
    const npmrc = join(folder, "npmrc");
    await put(npmrc, isEmpty ? "" : registriesOnly(host));
    const env = { npm_config_cache: folder, npm_config_userconfig: npmrc, ...QUIET };
    // Trials may overlap, so each has its own.
    const logsOf = ({ sessionId }: Workspace): string => join(folder, "_logs", sessionId);
    return {
      isEmpty,
      prepare: (workspace) => ({ ...env, npm_config_logs_dir: logsOf(workspace) }),
      logOf: (workspace) =>
        pathsIn(logsOf(workspace))
          .map((log) => textAt(log))
          .join("\n"),
    };
  },
};

/** npx looks a package up even when it has installed it. Any other also needs its dependencies. */
async function copyDownloads(names: Set<string>, installed: Set<string>, copy: PartialCopy): Promise<number> {
  const byName = groupBy(
    await cachedRequests(copy.from),
    (entry) => PACKAGE_NAME.exec(urlOf(entry).replace(/%2f/i, "/"))?.[1],
  );
  let copied = 0;
  // A Set's iterator also visits what is added on the way.
  const wanted = new Set(names);
  for (const name of wanted) {
    const entries = byName.get(name) ?? [];
    const tarballs = entries.filter(({ key }) => key.endsWith(".tgz"));
    const listings = entries.filter((entry) => !tarballs.includes(entry));
    const needs = (await copyRequests(listings, copy))
      .flatMap((listing) => Object.entries(valueAt(tryParseJson(String(listing)), ["versions"]) ?? {}))
      .filter(([version]) => tarballs.some(({ key }) => key.endsWith(`-${version}.tgz`)))
      .flatMap(([, manifest]) => dependenciesOf(manifest as Json));
    copied += (await copyRequests(tarballs, copy)).length;
    if (!installed.has(name)) for (const needed of needs) wanted.add(needed);
  }
  return copied;
}

export function npmNamesIn(text: string): Set<string> {
  return new Set(text.match(/(?:@\w[\w.-]*\/)?\w[\w.-]*/g));
}

export function dependenciesOf(manifest: Json | undefined): string[] {
  const kinds = ["dependencies", "optionalDependencies", "peerDependencies"];
  return kinds.flatMap((kind) => Object.keys(asObject(valueAt(manifest, [kind])) ?? {}));
}

/** The user's npm settings: those of their .npmrc, and of their environment, which win. */
export function npmSettingsOf(host: Host): Map<string, string> {
  const settings = new Map<string, string>();
  for (const [name, value] of Object.entries(host.env))
    if (/^npm_config_/i.test(name) && value)
      settings.set(name.toLowerCase().replace("npm_config_", ""), value);
  const file = textAt(settingPath(host, settings.get("userconfig"), ".npmrc"));
  const lines = [...file.matchAll(/^\s*([^\s=;#]+)\s*=\s*["']?(.*?)["']?\s*$/gm)];
  return new Map([...lines.map(([, name = "", value = ""]) => [name, value] as const), ...settings]);
}

/** An .npmrc that names the user's registries, and holds nothing else. */
function registriesOnly(host: Host): string {
  return [...npmSettingsOf(host)]
    .filter(([name, url]) => /^(?:@[\w.-]+:)?registry$/.test(name) && bareAddress(url) !== undefined)
    .map(([name, url]) => `${name}=${bareAddress(url)}\n`)
    .join("");
}

// npm's _cacache: an index of requests, and their answers by hash.

interface CachedRequest {
  key: string;
  integrity: string | null;
  metadata?: { reqHeaders?: Headers; resHeaders?: Headers; options?: unknown; time?: number };
}
type Headers = Record<string, string>;

const KEY_PREFIX = "make-fetch-happen:request-cache:";
const HARMLESS_HEADER = /^(?:accept.*|content-(?:type|encoding)|cache-control|date|etag|last-modified)$/;
const FULL_LIST = "application/json";
const SHORT_LIST = "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8, */*";
const READERS = 32;

const readings = new Map<string, Promise<CachedRequest[]>>();

/** Those whose address holds no credentials. Only hooks that ask at the same time share one reading. */
function cachedRequests(cache: string): Promise<CachedRequest[]> {
  return remembered(readings, cache, () => readIndex(cache).finally(() => readings.delete(cache)));
}

async function readIndex(cache: string): Promise<CachedRequest[]> {
  const folders = pathsIn(join(cache, "_cacache/index-v5")).flatMap(pathsIn);
  const buckets = await inParallel(folders, READERS, (folder) =>
    Promise.all(pathsIn(folder).map((bucket) => readFile(bucket, "utf8").catch(() => ""))),
  );
  return buckets
    .flat()
    .flatMap((bucket) => bucket.match(/(?<=\t)[^\n]*/g) ?? [])
    .flatMap((json) => (tryParseJson(json) as CachedRequest | undefined) ?? [])
    .filter((entry) => typeof entry.key === "string" && bareAddress(urlOf(entry)) === urlOf(entry));
}

function urlOf({ key }: CachedRequest): string {
  return key.slice(KEY_PREFIX.length);
}

/** Writes the entries anew in another cache, without the passwords that npm keeps beside them. Gives the answers. */
async function copyRequests(entries: readonly CachedRequest[], copy: PartialCopy): Promise<Buffer[]> {
  const { from, to } = copy;
  const answers: Buffer[] = [];
  const buckets = new Map<string, string>();
  for (const entry of entries) {
    const { key, metadata } = entry;
    const original = await readFile(contentPath(from, String(entry.integrity))).catch(() => undefined);
    if (original === undefined) continue;
    const isTarball = key.endsWith(".tgz");
    const content = isTarball ? original : withoutCredentials(original);
    const integrity = isTarball ? String(entry.integrity) : `sha512-${hashOf("sha512", content, "base64")}`;
    await put(contentPath(to, integrity), content);
    answers.push(content);
    const asked = harmless(metadata?.reqHeaders);
    // npx asks for the short list of versions, which `npm install` does not fetch. The full one serves as well.
    for (const reqHeaders of asked.accept === FULL_LIST ? [asked, { accept: SHORT_LIST }] : [asked]) {
      const json = JSON.stringify({
        ...{ key, integrity, time: Date.now(), size: content.length },
        metadata: {
          ...{ time: metadata?.time, url: urlOf(entry), options: metadata?.options },
          ...{ reqHeaders, resHeaders: harmless(metadata?.resHeaders) },
        },
      });
      buckets.set(key, `${buckets.get(key) ?? ""}\n${hashOf("sha1", json)}\t${json}`);
    }
  }
  for (const [key, lines] of buckets)
    await put(join(to, "_cacache/index-v5", spread(hashOf("sha256", key))), lines);
  return answers;
}

function harmless(headers: Headers = {}): Headers {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => HARMLESS_HEADER.test(name)));
}

function contentPath(cache: string, integrity: string): string {
  const [, algorithm = "", digest = ""] = /^(\w+)-(\S+)/.exec(integrity) ?? [];
  return join(cache, "_cacache/content-v2", algorithm, spread(Buffer.from(digest, "base64").toString("hex")));
}

function spread(hex: string): string {
  return join(hex.slice(0, 2), hex.slice(2, 4), hex.slice(4));
}

function hashOf(algorithm: string, data: string | Buffer, encoding: "hex" | "base64" = "hex"): string {
  return createHash(algorithm).update(data).digest(encoding);
}
