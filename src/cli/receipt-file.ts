import { accessSync, constants, fstatSync, type Stats, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, ProbeError } from "../support/errors.js";
import { isJsonObject, tryParseJson } from "../support/json.js";
import { readStart } from "../support/read-start.js";

const REPORT_LIMIT_BYTES = 64_000_000;

/** Where `--receipt` writes. It is checked at once, so that a wrong name costs no run of the hook. */
export function receiptWriter(file: string): (text: string) => void {
  const explained = <T>(action: () => T): T => {
    try {
      return action();
    } catch (error) {
      throw new ProbeError(`cannot write the receipt ${file}: ${messageOf(error)}`);
    }
  };
  const stream = explained(() => ownStreamAt(file));
  if (stream !== undefined) return (text) => void stream.write(text);
  explained(() => requireReplaceable(file));
  return (text) =>
    explained(() => {
      // The hook has run since, and may have written there.
      requireReplaceable(file);
      writeFileSync(file, text);
    });
}

/** Opening /dev/stdout anew would cut the log that it leads to, and fails on a socket. */
function ownStreamAt(file: string): NodeJS.WriteStream | undefined {
  const entry = file.startsWith("/dev/") || file.startsWith("/proc/") ? entryAt(file) : undefined;
  return [process.stdout, process.stderr].find(({ fd }) => {
    const { dev, ino } = fstatSync(fd);
    return entry?.dev === dev && entry.ino === ino;
  });
}

function requireReplaceable(file: string): void {
  if (file === "") throw new Error("--receipt takes a file's name");
  const entry = entryAt(file);
  if (entry?.isDirectory()) throw new Error("it is a folder");
  if (entry !== undefined && !holdsNothingToLose(file, entry))
    throw new Error("it exists and is not a receipt. Give --receipt the name of another file");
  // A build sandbox may allow the new file without allowing its folder.
  if (entry === undefined) accessSync(dirname(file));
  else accessSync(file, constants.W_OK);
}

function holdsNothingToLose(file: string, entry: Stats): boolean {
  if (!entry.isFile()) return entry.isCharacterDevice() || entry.isFIFO();
  // An empty executable is a hook.
  if (entry.size === 0) return (entry.mode & 0o111) === 0;
  const value = tryParseJson(String(readStart(file, REPORT_LIMIT_BYTES) ?? ""));
  return (
    isJsonObject(value) && value.version === 1 && typeof value.ok === "boolean" && Array.isArray(value.hooks)
  );
}

function entryAt(file: string): Stats | undefined {
  return statSync(file, { throwIfNoEntry: false });
}
