import { realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import { locate } from "../hook/target.js";
import { ProbeError } from "../support/errors.js";
import { isFile } from "../support/find-program.js";
import { nearestName } from "../support/nearest-name.js";
import { shellQuote } from "../support/shell-quote.js";
import { SUBCOMMANDS } from "./subcommands.js";

/** What other tools call their commands. */
const LIKELY_COMMANDS = `add build check clean config configure create debug demo diagnose docs doctor examine
  exec fix generate help hook hooks info inspect install lint list login ls new probe prove remove
  report reset setup show start status stop test uninstall update upgrade usage validate verify version watch`;
/** Where sbin is only a link to bin, no folder gives these away. */
const POWER_COMMANDS = ["halt", "poweroff", "reboot", "shutdown", "telinit"];

/** `probe WORD` runs WORD many times, so a bare name that was hardly meant as a hook is refused. */
export function refuseGuess(word: string, searchPath: string): void {
  const doubt = word.includes("/") ? undefined : doubtAbout(word, searchPath);
  if (doubt === undefined) return;
  throw new ProbeError(
    [
      doubt,
      `The commands are ${[...SUBCOMMANDS.keys()].join(", ")}; see probe --help.`,
      `To run a program of that name as a hook, give its path or write: probe -- ${shellQuote(word)}`,
    ].join("\n"),
  );
}

function doubtAbout(word: string, searchPath: string): string | undefined {
  if (SUBCOMMANDS.has(word)) return `a command comes before its options: probe ${word} [options]`;
  const name = word.toLowerCase();
  if (LIKELY_COMMANDS.split(/\s+/).includes(name)) return `there is no command "${word}"`;
  const meant = nearestName(word, [...SUBCOMMANDS.keys()]);
  if (meant !== undefined && !isFile(word))
    return `there is no command "${word}". Did you mean probe ${meant}?`;
  const program = locate(word, searchPath);
  if (isFile(program) && (isInSbin(program) || (POWER_COMMANDS.includes(word) && !isFile(word))))
    return `"${word}" is the system program ${program}, so it was not run`;
  return undefined;
}

/** By real paths: `node` is no system program merely because PATH reaches bin through a link named sbin. */
function isInSbin(program: string): boolean {
  return [realpathSync(dirname(program)), dirname(realpathSync(program))].some(
    (folder) => basename(folder) === "sbin",
  );
}
