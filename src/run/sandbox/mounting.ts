// One hook's sandbox under bubblewrap, where the user's folders stand at their own paths.

import { rmSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { entryAt, exists, isFolder, isInside, realPath, realPathOf } from "../../support/files.js";
import { foldersAbove, followLinks } from "../../support/folders.js";
import { oncePer } from "../../support/maps.js";
import { realVariables } from "../trial.js";
import { hasOwnRepository, type Workspace } from "../workspace.js";
import type { Enclosure, Plan } from "./backend.js";
import { launcherOf, type Mount, mounterOf, readOnly, shownAlone } from "./mounts.js";
import { isVisible } from "./visible-paths.js";

export async function mounting(plan: Plan, bare: readonly string[]): Promise<Enclosure> {
  const { setup, home, visible, written, standIns, caches, hiddenCaches } = plan;
  const { target } = setup;
  const mounters = await Promise.all(
    visible.folders.map(async (folder) => ({ folder, mountIn: await mounterOf(folder, written, bare) })),
  );
  const toHome = followLinks(resolve(realVariables(setup).HOME ?? home)).links.filter(
    ({ path }) => !isInside(path, home),
  );
  const links = new Map([...visible.links, ...toHome].map(({ path, target }) => [path, target]));
  // The system's folders may hold private files too.
  const isCovered = (file: string): boolean => [home, ...visible.folders].some((one) => isInside(file, one));
  const replaced = [...standIns.keys()].filter((file) => isVisible(visible, file) && !isCovered(file));
  const alone = new Set([...visible.files, ...replaced]);
  const mountsOf = oncePer((workspace: Workspace) =>
    mounters.map(({ folder, mountIn }) => withStandIns(mountIn(workspace), folder, standIns, workspace)),
  );

  const lay: Enclosure["lay"] = (workspace, files) => {
    const project = realPath(target.project ?? "");
    const mount = mountsOf(workspace)[visible.folders.indexOf(project)];
    const isOwn = (path: string): boolean => ".git/config" in files && isInside(path, ".git");
    // A write through a link could leave the copy, and a layer's folder would hide the link.
    const meetsLink = Object.keys(files).some((path) => !isOwn(path) && crossesLink(project, path));
    if (mount?.writes === undefined || meetsLink) return undefined;
    if (hasOwnRepository(files)) {
      rmSync(join(mount.writes, ".git"), { force: true, recursive: true });
      mount.flags = mount.flags.filter((one) => !isInside(one.at(-1) ?? "", join(project, ".git")));
    }
    for (const [path, text] of Object.entries(files))
      workspace.seed(join(isOwn(path) ? workspace.laid : mount.writes, path), text);
    if (isOwn(".git")) {
      workspace.seed(join(mount.writes, ".git/"), "");
      mount.flags.push(["--bind", join(workspace.laid, ".git"), join(project, ".git")]);
      // The hook that is tried may be one of these.
      const hooks = join(project, ".git/hooks");
      if (isFolder(hooks) && isInside(realPath(hooks), project))
        mount.flags.push(["--dir", hooks], ...readOnly(realPath(hooks), hooks));
    }
    return mount.writes;
  };
  const launcher: Enclosure["launcher"] = (workspace, cwd) => {
    // Scratch folders stand at the real ones' paths, the innermost last.
    const scratch = new Map<string, string>(
      exists(workspace.sharedTmp) ? [["/tmp", workspace.sharedTmp]] : [],
    );
    scratch.set(home, workspace.home);
    const outHere = (path: string): string | undefined => {
      const [real, folder] = [...scratch].findLast(([outer]) => isInside(path, outer)) ?? [];
      return real && folder && join(folder, relative(real, path));
    };
    // What they need for mounts is made beforehand, so that it is not taken for the hook's own work.
    const mountPoints = [...scratch.keys(), ...visible.folders].map((path) => `${path}/`);
    for (const path of [...mountPoints, ...visible.files]) {
      const point = outHere(path);
      if (point) workspace.seed(path.endsWith("/") ? `${point}/` : point, "");
    }
    const linkFlags = [...links].flatMap(([path, target]) => {
      const link = outHere(path);
      if (link) workspace.link(link, target);
      return link ? [] : ["--symlink", target, path];
    });
    const realCwd = realPathOf(cwd) ?? cwd;
    return launcherOf([
      ...bare,
      ...[...scratch].flatMap(([real, folder]) => ["--bind", folder, real]),
      ...mountsOf(workspace).flatMap(({ flags }) => flags.flat()),
      ...hiddenCaches.flatMap((cache) => ["--tmpfs", cache]),
      ...(caches === undefined ? [] : ["--bind", caches.root, caches.root]),
      ...[...alone].flatMap((file) => shownAlone(file, standIns.get(file), workspace)),
      ...linkFlags,
      ...["--bind", workspace.root, workspace.root],
      // A guarded project, or a config's folder, is there but empty.
      ...[...written, realCwd].flatMap((folder) => ["--dir", folder]),
      ...["--chdir", realCwd],
    ]);
  };

  return { lay, launcher };
}

/** With made-up credentials in its private files. They can be written to where the rest can. */
function withStandIns(
  mount: Mount,
  folder: string,
  standIns: ReadonlyMap<string, string>,
  workspace: Workspace,
): Mount {
  const flags = [...mount.flags];
  const innerMounts = flags.flat().filter((path) => path !== folder && isInside(path, folder));
  for (const [file, text] of [...standIns].filter(([path]) => isInside(path, folder))) {
    if (mount.writes === undefined || innerMounts.some((inner) => isInside(file, inner)))
      flags.push(shownAlone(file, text, workspace));
    else workspace.seed(join(mount.writes, relative(folder, file)), text, statSync(file).mode);
  }
  return { ...mount, flags };
}

function crossesLink(folder: string, path: string): boolean {
  return [path, ...foldersAbove(path)].some((step) => entryAt(join(folder, step))?.isSymbolicLink());
}
