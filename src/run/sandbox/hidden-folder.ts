import { dirname } from "node:path";
import { isFolder } from "../../support/paths.js";

/** Whether a complaint of a missing file names one whose folder is there outside the sandbox. */
export function lacksHiddenFolder(complaint: string): boolean {
  const paths = [
    ...complaint.matchAll(
      /(\/[^\s:'"]+): (?:No such|Directory nonexistent)|or directory(?::|, \w+) '(\/[^']+)'/g,
    ),
  ];
  return paths.some(([, inShell, inProgram]) => isFolder(dirname(inShell ?? inProgram ?? "")));
}
