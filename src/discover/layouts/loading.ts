// Applies a caller's own rules to a config: what it drops, and what a setting switches off.

import { join, relative } from "node:path";
import { type Agent, userFolderOf } from "../../callers/index.js";
import type { Drop, Layer, Loaded } from "../../callers/loading.js";
import type { FoundHook, Site } from "../../model/discovery.js";
import { isInside, shown } from "../../support/files.js";
import type { JsonObject } from "../../support/json.js";
import { ANYWHERE, checkoutOf, type Finder } from "../find/finder.js";
import { type ConfigNode, childrenOf, type Document, isObject, nodeAt, plainOf } from "../syntax/node.js";
import { configKindOf } from "../syntax/read.js";

/** The agent that reads a config, and where the hooks run. */
export interface Reader {
  agent: Agent;
  site: Site;
}

/** A config file, and what holds for all its hooks. */
export interface ConfigFile extends Reader {
  file: string;
  env?: Record<string, string>;
  /** The names or commands that the file switches off. */
  disabled?: readonly unknown[];
  loadResult?: LoadResult;
}

type Dropped = Pick<FoundHook, "dropped" | "remedy">;

/** What the caller makes of each handler of a file. */
export interface LoadResult {
  dropped(handler: ConfigNode): Dropped | undefined;
  switchedOff(name: string): string | undefined;
}

const PARTS = ["the whole file", "all hooks of the file", "the event's hooks", "the entry", "", "the hook"];

export function loadResultOf(
  finder: Finder,
  source: ConfigFile,
  document: Document,
  isManifest = false,
): LoadResult {
  const { agent } = source;
  const { root } = document;
  const loaded = loadedOf(finder, source, document);
  if (isManifest) loaded.kind = "manifest";
  const causes = new Map<ConfigNode, Dropped>();
  const mark = (node: ConfigNode | undefined, cause: Dropped): void => {
    if (node === undefined || causes.has(node)) return;
    causes.set(node, cause);
    for (const child of childrenOf(node)) mark(child, cause);
  };
  const unread = whyUnread(agent, loaded.place);
  if (unread !== undefined) mark(root, { dropped: unread });
  const drops = [...(agent.configs.loading?.dropsIn(loaded) ?? []), ...unapprovedIn(finder, source, loaded)];
  for (const drop of drops)
    mark(nodeAt(root, drop.lost), { dropped: sentenceOf(agent, drop, root), remedy: drop.remedy });

  let layers: Layer[] | undefined;
  return {
    dropped: (handler) => causes.get(handler),
    switchedOff(name) {
      layers ??= layersOf(finder, source, loaded);
      const [layer, clause] = agent.configs.loading?.switchOf?.(layers, name) ?? [];
      return layer && `${clause} in ${shown(layer.file)}`;
    },
  };
}

/** Approvals are the user's own, so they count only where the home is scanned too. */
function unapprovedIn(finder: Finder, { file, agent, site }: ConfigFile, loaded: Loaded): Drop[] {
  const { approval, home } = agent.configs;
  if (approval === undefined || finder.together === undefined) return [];
  const userFolder = userFolderOf(agent, finder.host);
  const user = finder.aside(ANYWHERE).read(join(userFolder, approval.file))?.root;
  const isMoved = Boolean(home.movedBy && finder.host.env[home.movedBy.variable]);
  const checkout = site.project === undefined ? undefined : checkoutOf(finder, site.project);
  const { installedAs = () => file } = finder.together;
  const installed = { file: installedAs(file), site, userFolder, isMoved, checkout };
  return approval.skipsIn(loaded, installed, user === undefined ? {} : (plainOf(user) as JsonObject));
}

function sentenceOf({ title }: Agent, { lost, at, cause, effect }: Drop, root: ConfigNode): string {
  const line = typeof at === "object" ? nodeAt(root, at)?.line : at;
  return `${title} ${effect ?? `drops ${PARTS[lost.length]}`}, because ${cause}${line ? ` (line ${line})` : ""}`;
}

export function whyUnread({ configs, title }: Agent, place: string): string | undefined {
  const isUnread = configs.unread?.some((path) => isInside(`/${place}`, `/${path}`));
  return isUnread ? `${title} does not read ${place}` : undefined;
}

function loadedOf(finder: Finder, { file, agent, site }: ConfigFile, document: Document): Loaded {
  const own = userFolderOf(agent, finder.host);
  const isPlugin = site.pluginRoot !== undefined;
  let place = file;
  if (site.project !== undefined && isInside(file, site.project)) place = relative(site.project, file);
  else if (isInside(file, own)) place = join("~", agent.configs.home.folder, relative(own, file));
  const config = plainOf(document.root) as JsonObject;
  return { ...document, config, place, kind: configKindOf(file), isPlugin, events: agent.events };
}

/** The settings that count for the hooks of a file. The home's count for a project only when both are scanned. */
function layersOf(finder: Finder, source: ConfigFile, own: Loaded): Layer[] {
  const { agent, site } = source;
  const { home, project: folders, borrows = [] } = agent.configs;
  const project =
    site.project ?? (own.isPlugin && !own.place.startsWith("~/") ? undefined : finder.together?.project);
  const isPlaced =
    own.place.startsWith("~/") ||
    [...folders, ...borrows].some(({ folder }) => own.place.startsWith(`${folder}/`));
  const itself = own.isPlugin || own.kind === "markdown" ? [] : [{ ...own, file: source.file, isOwn: true }];
  // A file from elsewhere is judged alone.
  if (!isPlaced) return itself;

  const read = (folder: string, files: readonly string[], site: Site, through: Finder): typeof itself =>
    files.flatMap((name) => {
      const file = join(folder, name);
      if (file === source.file) return itself;
      const document = name.includes("*") ? undefined : through.read(file);
      if (document === undefined || !isObject(document.root)) return [];
      const loaded = loadedOf(finder, { file, agent, site }, document);
      const isLost =
        whyUnread(agent, loaded.place) !== undefined ||
        agent.configs.loading?.dropsIn(loaded).some(({ lost }) => lost.length === 0);
      return isLost ? [] : [{ ...loaded, file, isOwn: false }];
    });
  const withHome = finder.together !== undefined || own.place.startsWith("~/");
  const ofHome = withHome
    ? read(userFolderOf(agent, finder.host), home.files, {}, finder.aside(ANYWHERE))
    : [];
  const ofProject = [...borrows, ...folders].flatMap(({ folder, files }) =>
    project === undefined ? [] : read(join(project, folder), files, { project }, finder.aside()),
  );
  return [...new Set([...ofHome, ...ofProject, ...itself])];
}
