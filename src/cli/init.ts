import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { ANYWHERE, Finder } from "../discover/find/finder.js";
import { RULES_FILE_NAME, readPins } from "../discover/rules-file.js";
import { SCAN_OPTIONS } from "../model/options.js";
import type { Pin } from "../model/pins.js";
import { nameOfPin, PINS_FILE, PINS_NAME, PINS_VERSION } from "../model/pins.js";
import type { Problem } from "../model/report.js";
import { placed, placeOf } from "../model/report.js";
import { RULES_FILE } from "../model/rules.js";
import type { Pinning } from "../prove/pins.js";
import { mergedPins, pinResults } from "../prove/pins.js";
import { placedNameOf } from "../report/parts.js";
import { secretsOf } from "../secrets/secrets.js";
import { explained, ProbeError } from "../support/errors.js";
import { exists, isFolder, isInside, realPath } from "../support/files.js";
import { thisHost } from "../support/host.js";
import { schemaFileOf } from "../support/schema.js";
import { replaceFile } from "../support/scratch.js";
import { counted, jsonLine, listed, printable, printableJson, shortened } from "../support/text.js";
import { addFlags, givenOptions } from "./flags.js";
import { show } from "./process.js";
import { scanOnTerminal } from "./scan.js";

const { trust, timeout, env, explore, jobs, sizes } = SCAN_OPTIONS;
const OPTIONS = { trust, timeout, env, explore, jobs, sizes };
/** An editor must find them in a clone that has no node_modules. */
const SCHEMAS = { config: "./.hookproof/config.schema.json", pins: "./.hookproof/pins.schema.json" };

export function define(command: Command): void {
  command
    .usage("[options] [FOLDER]")
    .description(`Scans a project, and pins what its hooks do today in ${PINS_NAME}.`)
    .argument("[FOLDER]", "the project", ".")
    .option("--update", `pin again, and show what has changed; ${RULES_FILE_NAME} is left as it is`);
  addFlags(command, OPTIONS).action(init);
}

async function init(folder: string, { update }: { update?: boolean }, command: Command): Promise<void> {
  if (!isFolder(folder)) throw new ProbeError(`${folder} is not a folder`);
  const [config, file] = [join(folder, RULES_FILE_NAME), join(folder, PINS_NAME)];
  const there = [config, file].find(exists);
  if (there !== undefined && !update)
    throw new ProbeError(
      `${there} exists, and is left as it is; \`probe init --update\` writes only the pins`,
    );
  const isFirst = !exists(config);
  if (isFirst && there !== undefined)
    throw new ProbeError(`${file} has no ${RULES_FILE_NAME} beside it; put that back, or delete the pins`);
  if (!isInside(realPath(resolve(folder, SCHEMAS.pins, "..")), realPath(resolve(folder))))
    throw new ProbeError(
      `${join(folder, SCHEMAS.pins, "..")} leads out of the project, so nothing was written`,
    );
  const finder = new Finder(thisHost(), ANYWHERE);
  const earlier = readPins(finder, resolve(file));
  refuseErrors(finder.found.problems);
  const options = {
    ...givenOptions(command, OPTIONS),
    ...(isFirst ? { config: false as const, failOn: "harm" as const } : { config }),
  };
  let pinning: Pinning | undefined;
  const report = await scanOnTerminal([folder], options, undefined, {
    adapt: (settings) => ({ ...settings, keepsPinnables: true }),
    async review(results, sessions, proving) {
      pinning = await pinResults(results, [...new Set(sessions.flat())], earlier, proving);
      // The pins are written as they are.
      pinning = { ...secretsOf(proving.host).masked(pinning), pins: pinning.pins };
      return results;
    },
  });
  // Of pins that could be read, one that no caller can run is simply dropped.
  refuseErrors((report.problems ?? []).filter(({ file: at = "" }) => resolve(at) !== resolve(file)));
  if (pinning === undefined) throw new ProbeError("nothing was written");

  const lines = pinning.pins.map((pin) => `\n    ${jsonLine(pin)}`);
  write(join(folder, SCHEMAS.config), JSON.stringify(schemaFileOf(RULES_FILE_NAME, RULES_FILE)));
  write(join(folder, SCHEMAS.pins), JSON.stringify(schemaFileOf(PINS_NAME, PINS_FILE)));
  write(
    file,
    `{\n  "$schema": "${SCHEMAS.pins}",\n  "version": ${PINS_VERSION},\n  "pins": [${lines.join(",")}\n  ]\n}`,
  );
  if (isFirst)
    write(config, printableJson({ $schema: SCHEMAS.config, version: 1, failOn: "harm", cases: [] }));
  show(
    `${linesOf(pinning, isFirst ? [config, file] : [file])
      .map(printable)
      .join("\n")}\n`,
  );
}

function refuseErrors(problems: readonly Problem[]): void {
  const broken = problems.find(({ severity }) => severity === "error");
  if (broken !== undefined) throw new ProbeError(`nothing was written: ${placed(broken, broken.message)}`);
}

function write(file: string, text: string): void {
  explained(`cannot write ${file}`, () => {
    mkdirSync(dirname(file), { recursive: true });
    replaceFile(file, (draft) => writeFileSync(draft, `${text.trimEnd()}\n`, { flag: "wx" }));
  });
}

function linesOf(
  { pins, lost, added, unpinned, failing, unshared }: Pinning,
  files: readonly string[],
): string[] {
  const expected = ({ expect }: Pin): string =>
    typeof expect === "string" ? expect : JSON.stringify(expect);
  const named = (pin: Pin): string => `${shortened(nameOfPin(pin), 100)} (${pin.callers.join(", ")})`;
  return [
    // One action may pin several rules.
    ...new Set(lost.map(({ pin, change }) => `- ${named(pin)}: ${change}`)),
    ...new Set(added.map((pin) => `+ ${expected(pin)}: ${named(pin)}`)),
    ...unpinned.map(
      ({ at, pattern, reached }) =>
        `Not pinned, as ${reached ? "no pin can set it off under the whole config" : "no run was refused there"}: ${placeOf(at)}: ${pattern}`,
    ),
    ...unshared.map((origin) => `Not pinned, as its config is private: the hook at ${placeOf(origin)}`),
    ...failing.map((hook) => `Did not pass: ${placedNameOf(hook)}`),
    `Wrote ${listed(files)}, with ${counted(pins.length, "pin")}${files.length > 1 ? "" : `: ${added.length} new, ${mergedPins(lost.map(({ pin }) => pin)).length} gone`}.`,
    pins.length === 0
      ? "No hook was seen to decide anything. Add a case for what must be refused."
      : "Read the pins, and commit them with .hookproof/. `probe scan` now holds the hooks to them.",
    ...(failing.length > 0
      ? ["`probe scan` says why a hook did not pass, and `--write-baseline` lets that pass for now."]
      : []),
  ];
}
