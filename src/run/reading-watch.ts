import { readFileSync, statSync, utimesSync } from "node:fs";
import { attempt } from "../support/errors.js";

/** Gives a function that says whether nothing has read these files since. A file system that keeps no time of access cannot say so. */
export function watchReading(paths: readonly string[]): () => boolean {
  for (const path of paths) utimesSync(path, 0, new Date());
  const isUnread = (path: string): boolean => statSync(path).atimeMs === 0;
  const showsReading = (path: string): boolean => {
    readFileSync(path);
    return !isUnread(path);
  };
  return () =>
    paths.length > 0 &&
    paths.every((path) => attempt(() => statSync(path).isFile() && isUnread(path) && showsReading(path)));
}
