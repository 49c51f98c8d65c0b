import { homeFolder } from "../../callers/home.js";
import { isInside, realPath } from "../../support/paths.js";

export function holdsHome(folder: string): boolean {
  return isInside(realPath(homeFolder()), realPath(folder));
}
