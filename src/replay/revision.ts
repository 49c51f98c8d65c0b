// A project's hooks as they are today, and as a git revision has them.

import { copyFileSync, mkdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { execa } from "execa";
import { search } from "../discover/discover.js";
import { withLaunchTexts } from "../hook/target.js";
import { isInProject, isOfGit } from "../model/action.js";
import type { ReplayOptions } from "../model/replay.js";
import type { Registration } from "../prove/settings.js";
import { registrationsIn } from "../prove/settings.js";
import { secretsOf } from "../secrets/secrets.js";
import { ProbeError } from "../support/errors.js";
import { BULK_FOLDERS, entryAt, exists, isFile } from "../support/files.js";
import type { Host } from "../support/host.js";

/** A larger file is no hook, and no list of rules. */
const LARGEST_BYTES = 2_000_000;
const BATCH = 200;

export function hooksIn(folder: string, options: ReplayOptions, host: Host, adapt?: Registration["adapt"]) {
  const { trust, config, env, timeout } = options;
  const found = search([folder], { trust, config }, host);
  const { own, borrowed } = registrationsIn(found, { env, timeout }, host, adapt);
  return { all: [...own, ...borrowed], problems: found.problems };
}

export type Revision = Awaited<ReturnType<typeof hooksAt>>;

export async function hooksAt(
  name: string,
  project: string,
  scratch: string,
  options: ReplayOptions,
  host: Host,
) {
  const folder = join(scratch, basename(project));
  mkdirSync(folder);
  const alsoShown = await checkOut(project, name, folder, host);
  // A config or a command may spell out the project's path.
  const moved = (text: string): string => text.replaceAll(`${project}/`, () => `${folder}/`);
  const { all, problems } = hooksIn(folder, options, host, (settings) => ({
    ...settings,
    alsoShown,
    target: withLaunchTexts(settings.target, moved),
  }));
  // A revision may well have no hook.
  const ofFiles = problems.flatMap(({ file, ...rest }) =>
    file === undefined ? [] : { ...rest, file: `${name}:${relative(folder, resolve(file))}` },
  );
  return { all, moved, problems: ofFiles };
}

/** It reads git's objects as they are stored, so no filter of the repository's runs, and no attribute hides a file. Gives the folders of packages that it links to. */
async function checkOut(project: string, revision: string, folder: string, host: Host): Promise<string[]> {
  const git = async (args: string[], input?: string): Promise<Buffer> => {
    const { stdout, stderr, failed, message } = await execa("git", ["-c", "core.fsmonitor=", ...args], {
      cwd: project,
      // A partial clone would fetch, with a program that its config names.
      env: { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" },
      input,
      encoding: "buffer",
      reject: false,
      stripFinalNewline: false,
      maxBuffer: 2 * BATCH * LARGEST_BYTES,
    });
    if (!failed) return Buffer.from(stdout);
    const complaint = String(Buffer.from(stderr ?? "")).trim();
    throw new ProbeError(`cannot read the revision ${revision}: ${complaint || message}`);
  };
  const listing = String(await git(["ls-tree", "-rlz", "--end-of-options", revision]));
  if (/ blob \w+ +BAD\t/.test(listing))
    throw new ProbeError(`this clone lacks files of the revision ${revision}; fetch them first`);
  const blobs = [...listing.matchAll(/(\d+) blob (\w+) +(\d+)\t([^\0]+)/g)]
    .map(([, mode, id, size, path = ""]) => ({ mode, id, size: Number(size), path }))
    .filter(({ size, path }) => size <= LARGEST_BYTES && isInProject(path) && !isOfGit(path));
  const shared: string[] = [];
  const links: [target: string, path: string][] = [];
  const placeOf = (path: string): string => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    return join(folder, path);
  };
  for (let start = 0; start < blobs.length; start += BATCH) {
    const some = blobs.slice(start, start + BATCH);
    let rest = await git(["cat-file", "--batch"], some.map(({ id }) => `${id}\n`).join(""));
    for (const { mode, size, path } of some) {
      const from = rest.indexOf("\n") + 1;
      const stored = rest.subarray(from, from + size);
      // A hook may spell out the project's path.
      const bytes =
        stored.includes(project) && !stored.includes(0)
          ? String(stored).replaceAll(project, () => folder)
          : stored;
      rest = rest.subarray(from + size + 1);
      if (mode === "120000") links.push([String(bytes), placeOf(path)]);
      else writeFileSync(placeOf(path), bytes, { mode: mode === "100755" ? 0o755 : 0o644 });
    }
  }
  // No revision has what git ignores, such as packages and the user's own settings, so both sides get today's.
  const ignored = await git(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  for (const path of String(ignored)
    .split(/\/?\0/)
    .filter((name) => name && !exists(join(folder, name)))) {
    const [real, copy] = [join(project, path), placeOf(path)];
    if (entryAt(real)?.isDirectory() && BULK_FOLDERS.includes(basename(real))) shared.push(real);
    if (!isFile(real) || statSync(real).size > LARGEST_BYTES) links.push([real, copy]);
    else {
      copyFileSync(real, copy);
      secretsOf(host).addFile(copy);
    }
  }
  // Last, so that nothing is written through one.
  for (const [target, path] of links) if (!exists(path)) symlinkSync(target, path);
  return shared;
}
