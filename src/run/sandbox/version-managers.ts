// Where pyenv, asdf, mise, nvm and their like keep their programs, and how they choose a version.

import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { parse, stringify } from "smol-toml";
import { attempt } from "../../support/errors.js";
import { findProgram, isFile, isFolder, realPath, textAt } from "../../support/files.js";
import { foldersAbove, pathsIn } from "../../support/folders.js";
import type { Environment, Host } from "../../support/host.js";

/** A folder that holds one of these is a manager's. */
const STORES = ["versions", "installs"];
const CHOOSES_VERSION =
  /^(?:(?:PY|RB|NOD|GO)ENV_(?:ROOT|VERSION)|(?:ASDF|MISE)_(?:\w+_VERSION|DATA_DIR)|(?:ASDF|NVM)_DIR|MISE_(?:ENV|TRUSTED_CONFIG_PATHS))$/;

/** The rest of a manager's folder may hold credentials, as rbenv's `vars` and a clone's .git do. */
const PARTS = [...STORES, "bin", "shims", "lib", "libexec", "plugins", "alias", "version", "defaults"];
const SCRIPTS = /\.(?:sh|d)$|-exec$/;
const VERSION_FILES = [
  ...["python", "ruby", "node", "go"].map((language) => `.${language}-version`),
  ...[".tool-versions", ".nvmrc", ".asdfrc"],
];
const MISE_FILES = ["mise.toml", ".mise.toml"];
const MISE_SETTINGS = ["trusted_config_paths", "idiomatic_version_file_enable_tools"];
/** Where an installed version keeps the logins of its package manager. */
const LOGINS = ["etc/npmrc", "etc/gemrc", "pip.conf"];

/** What the user's variables, or else the defaults, make of mise's places. */
function misePlaces({ home, env }: Host): { data: string; state: string; config: string } {
  const place = (own: string | undefined, shared: string | undefined, usual: string): string =>
    own ? resolve(own) : resolve(home, shared || usual, "mise");
  return {
    data: place(env.MISE_DATA_DIR, env.XDG_DATA_HOME, ".local/share"),
    state: place(env.MISE_STATE_DIR, env.XDG_STATE_HOME, ".local/state"),
    config:
      env.MISE_GLOBAL_CONFIG_FILE ||
      join(place(env.MISE_CONFIG_DIR, env.XDG_CONFIG_HOME, ".config"), "config.toml"),
  };
}

/** The folders of the user's managers: above each `shims` on PATH, and where those live that need none. */
export function managerFolders(host: Host): string[] {
  const { home, env } = host;
  const shims = (env.PATH ?? "").split(":").filter((path) => isAbsolute(path) && basename(path) === "shims");
  const folders = [
    ...shims.map(dirname),
    resolve(home, env.NVM_DIR || ".nvm"),
    resolve(home, env.ASDF_DATA_DIR || ".asdf"),
    misePlaces(host).data,
  ];
  return [...new Set(folders)].filter((folder) => STORES.some((store) => isFolder(join(folder, store))));
}

/** The managers' variables that say where they are and which version to take. The others may hold tokens. */
export function managerVariables(host: Host): Environment {
  const { data, state, config } = misePlaces(host);
  return {
    ...Object.fromEntries(Object.entries(host.env).filter(([name]) => CHOOSES_VERSION.test(name))),
    ...(isFolder(data) && {
      // A trial lacks the XDG variables that may have moved them.
      ...{ MISE_DATA_DIR: data, MISE_STATE_DIR: state, MISE_GLOBAL_CONFIG_FILE: config },
      // Or else it asks the network which version is the latest.
      MISE_OFFLINE: "1",
    }),
  };
}

/**
 * What a sandbox shows of these managers: `paths`, the managers' own `programs`, which may be installed
 * elsewhere, and the text that `covers` each file that may hold credentials, by its real path.
 */
export function managedPrograms(
  folders: readonly string[],
  host: Host,
  project?: string,
): { paths: string[]; programs: string[]; covers: Map<string, string> } {
  // A manager looks for a version from the working folder upwards, and then in the home.
  const above = folders.length === 0 ? [] : [host.home, ...(project ? foldersAbove(project) : [])];
  const mise = misePlaces(host);
  const hasMise = folders.includes(mise.data);
  const configs = hasMise ? [mise.config, ...within(above, MISE_FILES)].filter(isFile) : [];
  const installed = within(folders, STORES).flatMap(pathsIn);
  const logins = [
    // Some stores have a folder for each tool, and its versions in that.
    ...within([...installed, ...installed.flatMap(pathsIn)], LOGINS).filter(isFile),
    ...within(within(folders, ["plugins"]).flatMap(pathsIn), [".git/config"]).filter((file) =>
      textAt(file).includes("@"),
    ),
  ];
  return {
    paths: [
      ...within(folders, PARTS),
      ...folders.flatMap(pathsIn).filter((path) => SCRIPTS.test(path)),
      ...within(above, VERSION_FILES).filter(isFile),
      ...(hasMise ? [...configs, join(mise.state, "trusted-configs")] : []),
    ],
    programs: folders.flatMap((folder) => {
      const named = findProgram(basename(folder).replace(/^\./, ""), host.env.PATH ?? "");
      // mise's shims are links to it.
      return [...(named ? [named] : []), ...pathsIn(join(folder, "shims")).slice(0, 1)];
    }),
    covers: new Map([
      ...logins.map((file) => [realPath(file), ""] as const),
      ...configs.map((file) => [realPath(file), versionsOnly(file)] as const),
    ]),
  };
}

/** A config of mise also holds variables, tasks and tokens. */
function versionsOnly(file: string): string {
  const { tools, alias, tool_alias, settings: all = {} } = attempt(() => parse(textAt(file))) ?? {};
  const kept = Object.entries(all).filter(([name]) => MISE_SETTINGS.includes(name));
  const settings = kept.length > 0 ? Object.fromEntries(kept) : undefined;
  return stringify({ tools, alias, tool_alias, settings });
}

function within(folders: readonly string[], names: readonly string[]): string[] {
  return folders.flatMap((folder) => names.map((name) => join(folder, name)));
}

/** A Python 3.9, as a Mac has, on PATH or behind a manager. A shim would only complain that it is not the chosen one. */
export function oldPythonOf(host: Host): string | undefined {
  const stores = within(managerFolders(host), ["versions", "installs/python"]).flatMap(pathsIn);
  const folders = (host.env.PATH ?? "").split(":").filter((folder) => basename(folder) !== "shims");
  const found = findProgram("python3.9", [...folders, ...within(stores, ["bin"])].join(":"));
  return found && realPath(found);
}
