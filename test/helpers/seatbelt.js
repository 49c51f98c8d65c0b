import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { folderWith } from "./files.js";
import { skipUnless } from "./tools.js";

export const isMac = process.platform === "darwin";
const STAND_IN = ["/usr/bin/python3", "-IS", resolve("test/helpers/sandbox-exec.py")];

/** A folder for HOOKPROOF_TOOLS_PATH, with which bubblewrap fails and sandbox-exec works. A Mac has the real one. */
export function seatbeltTools(leak = "none") {
  if (isMac) return folderWith();
  return folderWith({
    bwrap: "#!/bin/sh\necho hidden >&2\nexit 1\n",
    "sandbox-exec": `#!/bin/sh\nexec '${STAND_IN.join("' '")}' ${leak} "$@"\n`,
  });
}

const TRY = ["none", "-p", "(version 1) (deny default) (allow file-read*)", "--", "/bin/true"];
export const lacksSeatbelt = skipUnless(
  isMac || spawnSync(STAND_IN[0], [...STAND_IN.slice(1), ...TRY]).status === 0,
  "the stand-in for sandbox-exec needs Landlock, as Linux 6.7 has it",
);
