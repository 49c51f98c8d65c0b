import { existsSync } from "node:fs";
import { mkdir, symlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Host } from "../../support/host.js";
import { listingOf, PartialCopy, put } from "./copy.js";
import { folderOf, type Lender, textAt } from "./lender.js";
import { indexesOnly, uvSettingsOf } from "./uv-settings.js";

/** The parts of the cache that are kept by index and package. Clones and downloads by URL are not among them. */
const BY_PACKAGE = /^(?:simple|wheels|sdists|built-wheels)-v\d+$/;

export const uv: Lender = {
  starts: /\buvx?\b/,
  miss: /network (?:was|is|connectivity is) disabled|uv is set to offline mode|remote git fetches are not allowed/i,
  need: "a package or a Python that is not in uv's cache; run its uv command once with the network to put it there",
  cacheOf(host) {
    const { UV_CACHE_DIR: chosen, XDG_CACHE_HOME: caches } = host.env;
    return folderOf(
      host,
      chosen,
      uvSettingsOf(host)["cache-dir"]?.toString(),
      join(caches || ".cache", "uv"),
    );
  },

  async lend({ host, project, text, folder }) {
    const copy = new PartialCopy(uv.cacheOf(host), join(folder, "cache"));
    await copyPackages(`${text}\n${project === undefined ? "" : unsyncedNeedsOf(project)}`, copy);
    const isEmpty = copy.taken.size === 0;
    const indexes = isEmpty ? undefined : indexesOnly(host);
    // As the system's config, it gives way to the project's, just as the user's own does.
    if (indexes !== undefined) await put(join(folder, "uv/uv.toml"), indexes);
    const pythons = join(folder, "python");
    return {
      isEmpty,
      linked: await linkPythons(host, pythons),
      env: {
        UV_CACHE_DIR: copy.to,
        UV_PYTHON_INSTALL_DIR: pythons,
        ...(indexes && { XDG_CONFIG_DIRS: folder }),
        // Otherwise uv warns on stderr that it cannot link across mounts.
        UV_LINK_MODE: "copy",
      },
      offline: { UV_OFFLINE: "1" },
    };
  },
};

/** `uv run` first installs the project, whose build asks for `editables` without listing it. */
function unsyncedNeedsOf(project: string): string {
  const manifest = existsSync(join(project, ".venv")) ? "" : textAt(project, "pyproject.toml");
  return manifest && `${manifest}\neditables`;
}

async function copyPackages(text: string, copy: PartialCopy): Promise<void> {
  const places = await placesByPackage(copy.from);
  const needs = new Set([text]);
  const extras = new Set<string>();
  const requirements: string[] = [];
  // A Set's iterator also visits what is added on the way.
  for (const need of needs) {
    for (const [list] of need.matchAll(/(?<=\w\[)[^\]]*/g))
      for (const extra of pythonNamesIn(list)) extras.add(extra);
    const before = copy.taken.size;
    for (const name of pythonNamesIn(need)) for (const path of places.get(name) ?? []) await copy.take(path);
    for (const path of copy.taken.size === before ? [] : [...copy.taken].slice(before))
      requirements.push(...requirementsIn(copy.to, path));
    for (const line of requirements) {
      const extra = /extra\s*==\s*["']([^"']+)/.exec(line)?.[1];
      if (extra === undefined || extras.has(pythonNamesIn(extra)[0] ?? ""))
        needs.add(line.replace(/;.*/, ""));
    }
  }
}

function requirementsIn(cache: string, path: string): string[] {
  if (basename(path) !== "METADATA" || !dirname(path).endsWith(".dist-info")) return [];
  return textAt(cache, path).match(/(?<=^Requires-Dist: ).*/gm) ?? [];
}

async function placesByPackage(cache: string): Promise<Map<string, string[]>> {
  const places = new Map<string, string[]>();
  for (const part of (await listingOf(cache)).filter((name) => BY_PACKAGE.test(name))) {
    const others = (await listingOf(cache, part, "index")).map((hash) => join(part, "index", hash));
    for (const index of [join(part, "pypi"), ...others]) {
      for (const entry of await listingOf(cache, index)) {
        const name = entry.replace(/\.rkyv$/, "");
        places.set(name, [...(places.get(name) ?? []), join(index, entry)]);
      }
    }
  }
  return places;
}

function pythonNamesIn(text: string): string[] {
  return (text.match(/\w[\w.-]*/g) ?? []).map((word) => word.toLowerCase().replace(/[-_.]+/g, "-"));
}

/** uv locks and fills the folder of its Pythons, so it gets one of its own, with links into the user's. */
async function linkPythons(host: Host, folder: string): Promise<string[]> {
  const { UV_PYTHON_INSTALL_DIR: chosen, XDG_DATA_HOME: data } = host.env;
  const root = folderOf(host, chosen, join(data || ".local/share", "uv/python"));
  const pythons = (await listingOf(root)).filter((name) => /^[a-z]+-\d/.test(name));
  for (const python of pythons) {
    await mkdir(join(folder, python), { recursive: true });
    for (const part of await listingOf(root, python))
      await symlink(join(root, python, part), join(folder, python, part));
  }
  return pythons.map((python) => join(root, python));
}
