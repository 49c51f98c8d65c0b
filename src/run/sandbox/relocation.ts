// A sandbox that can only allow and forbid paths. The project and the home are set up anew among each trial's folders.

import { readFileSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { exists, isInside, realPath } from "../../support/files.js";
import { regexQuote } from "../../support/text.js";
import { copyOrLayProject, hasOwnRepository, layProject, standInRoot, survey } from "../workspace.js";
import type { Backend, Enclosure, Plan } from "./backend.js";
import { denialReader } from "./missing-resource.js";
import { isVisible } from "./visible-paths.js";

export function relocating(plan: Plan, launcher: Backend["launcher"]): Enclosure {
  const { setup, sources, home, visible, standIns, caches } = plan;
  const { target, host } = setup;
  const project = target.project && isVisible(visible, target.project) ? realPath(target.project) : undefined;
  const spellings = project && target.project ? [project, target.project] : [];
  const { isSmall = false, bulk = [] } = project ? survey(project) : {};
  const shown = [...visible.folders, ...visible.files];
  // What is not copied is reached through links, and read-only.
  const reads = [...shown.filter((path) => !isSmall || path !== project), ...bulk];
  const barred = [...standIns.keys(), ...plan.hiddenCaches];
  // A script that spells the home out compares with the real one.
  const homes = [home, host.home].filter((name) => !sources.some(({ text }) => text.includes(`${name}/`)));
  const spelling = sources.flatMap(({ path, text }) =>
    path && spellings.some((name) => text.includes(name)) ? realPath(path) : [],
  );

  const relocate: Enclosure["relocate"] = (workspace, files) => {
    const root = project && standInRoot(project, workspace);
    const standInFor = (path: string): string => {
      if (root && isInside(path, project)) return join(root, relative(project, path));
      return isInside(path, home)
        ? join(workspace.home, relative(home, path))
        : join(workspace.standIns, path);
    };
    const alone = visible.files.filter((file) => standIns.has(file));
    const moving = (paths: readonly string[]) =>
      renamer([
        [workspace.root, workspace.root],
        ...paths.map((path) => [path, standInFor(realPath(path))] as const),
      ]);
    const [toCopy, inward] = [moving([...spellings, ...alone]), moving([...homes, ...spellings, ...alone])];
    const seedInPlaceOf = (file: string): void =>
      workspace.seed(
        standInFor(file),
        inward(standIns.get(file) ?? readFileSync(file, "utf8")),
        statSync(file).mode | 0o200,
      );
    alone.forEach(seedInPlaceOf);
    if (project) {
      const leftOut = [...bulk, ...(hasOwnRepository(files) ? [join(project, ".git")] : [])];
      const changed = [...standIns.keys(), ...spelling].filter(
        (file) => isInside(file, project) && !leftOut.some((folder) => isInside(file, folder)),
      );
      changed.forEach(seedInPlaceOf);
      const folders = [project, ...changed.map(dirname)].map((folder) => [
        `./${relative(project, folder)}/`,
        "",
      ]);
      copyOrLayProject(project, { ...Object.fromEntries(folders), ...files }, workspace);
      // A file that is laid among the packages has taken the place of the link to them.
      layProject(project, files, workspace);
    } else if (target.project) workspace.seedAll(standInFor(realPath(target.project)), files);
    // So a path from the home and one from a hidden folder lead where they do for real.
    const placeOf = (path: string): string => (isVisible(visible, path) ? toCopy(path) : standInFor(path));
    for (const path of [...visible.links.map(({ path }) => path), ...shown])
      if (!project || !isInside(path, project)) workspace.link(standInFor(path), placeOf(realPath(path)));
    if (root && isInside(project, home)) workspace.link(join(workspace.home, relative(home, project)), root);
    workspace.seed(join(workspace.root, "caches/"), "");

    return {
      inward,
      outward: renamer([
        [workspace.home, host.home],
        ...(root ? [[root, target.project ?? project] as const] : []),
      ]),
      folderFor(folder) {
        const place = placeOf(realPath(folder));
        if (!isVisible(visible, folder) && !exists(place)) workspace.seed(`${place}/`, "");
        return place;
      },
      // Apple's git and python3 start through xcrun, and neither that nor zsh heeds TMPDIR.
      env: { xcrun_db: join(workspace.root, "caches/xcrun"), TMPPREFIX: join(workspace.root, "caches/zsh") },
    };
  };

  return {
    relocate,
    lay: () => undefined,
    launcher: ({ root }) => launcher({ reads, writes: [root, ...(caches ? [caches.root] : [])], barred }),
    denialIn: denialReader(plan),
  };
}

/** Replaces whole paths, and the starts of longer ones. */
function renamer(pairs: readonly (readonly [from: string, to: string])[]): (text: string) => string {
  const names = new Map(pairs);
  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length).map(regexQuote);
  const pattern = new RegExp(`(?<![\\w.])(?:${longestFirst.join("|")})(?![\\w-]|\\.\\w)`, "g");
  return (text) => text.replace(pattern, (path) => names.get(path) ?? path);
}
