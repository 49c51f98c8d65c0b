import { dirname, isAbsolute, join } from "node:path";
import { LEFTHOOK_CONFIGS } from "../../callers/git/hooks.js";
import { exists, isFile, shown } from "../../support/files.js";
import type { Finder } from "../find/finder.js";
import { filesFitting } from "../find/glob.js";
import type { ConfigNode } from "../syntax/node.js";
import { childrenOf, field, fieldsOf, isObject, itemsOf, textOf, textsOf } from "../syntax/node.js";

/** Several files make one config, so each value knows its own. */
export type Setting = ConfigNode & { file?: string };

const NAMES = Object.values(LEFTHOOK_CONFIGS).flat();

export const hasLefthookConfig = (root: string): boolean => NAMES.some((name) => exists(join(root, name)));

/** The project whose config this file is a part of, if it is named like one. */
export function lefthookRootOf(file: string): string | undefined {
  const isAt = (root: string): boolean => NAMES.some((name) => join(root, name) === file);
  return [dirname(dirname(file)), dirname(file)].find(isAt);
}

/** As lefthook merges them: the main file, what that extends, the local file, and what that extends. */
export function readLefthookConfig(finder: Finder, root: string): ConfigNode | undefined {
  const read = (file: string): ConfigNode[] => {
    const config = finder.isNew("lefthook", root, file) ? finder.read(file)?.root : undefined;
    if (config === undefined) return [];
    const warn = (key: string, what: string): [] => {
      const message = `the jobs that ${what} brings in are not read`;
      finder.report("warning", file, field(config, key)?.line, message);
      return [];
    };
    if (field(config, "remotes")) warn("remotes", "`remotes`");
    const extended = textsOf(field(config, "extends")).flatMap((pattern) => {
      // Here even two stars stay within one name.
      const steps = pattern.replace(/\*+/g, "*");
      const files = filesFitting(finder, isAbsolute(pattern) ? "/" : root, steps).filter(isFile);
      return files.length > 0 ? files.flatMap(read) : warn("extends", pattern);
    });
    markFile(config, file);
    return [config, ...extended];
  };
  const configs = Object.values(LEFTHOOK_CONFIGS).flatMap((names) => {
    const [first, ...others] = names.map((name) => join(root, name)).filter(exists);
    if (first === undefined) return [];
    const message = `lefthook does not read it, as it finds ${shown(first)} first`;
    for (const other of others) finder.report("warning", other, undefined, message);
    return read(first);
  });
  return configs.length === 0 ? undefined : configs.reduce((earlier, later) => merged(earlier, later));
}

function markFile(setting: Setting, file: string): void {
  setting.file = file;
  for (const child of childrenOf(setting)) markFile(child, file);
}

function merged(earlier: ConfigNode, later: ConfigNode, key?: string): ConfigNode {
  const run = key === "run" ? textOf(later) : undefined;
  if (run !== undefined) return { ...later, value: run.replaceAll("{cmd}", () => textOf(earlier) ?? "") };
  if (key === "jobs") return { ...earlier, value: mergedJobs(itemsOf(earlier), itemsOf(later)) };
  if (!isObject(earlier) || !isObject(later)) return later;
  const fields = new Map(fieldsOf(earlier));
  for (const [name, node] of fieldsOf(later)) {
    const known = fields.get(name);
    fields.set(name, known === undefined ? node : merged(known, node, name));
  }
  return { ...earlier, value: fields };
}

/** A job changes the earlier one of its name, or else is added. */
function mergedJobs(earlier: readonly ConfigNode[], later: readonly ConfigNode[]): ConfigNode[] {
  const nameOf = (job: ConfigNode): string | undefined => textOf(job, "name");
  const jobs = [...earlier];
  for (const job of later) {
    const index = earlier.findLastIndex((one) => nameOf(one) !== undefined && nameOf(one) === nameOf(job));
    const known = jobs[index];
    if (known === undefined) jobs.push(job);
    else jobs[index] = merged(known, job);
  }
  return jobs;
}
