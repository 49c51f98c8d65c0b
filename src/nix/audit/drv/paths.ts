import { createHash } from "node:crypto";
import { basename } from "node:path";
import { isInside } from "../../../support/paths.js";

const ALPHABET = "0123456789abcdfghijklmnpqrsvwxyz";
const HASH_LENGTH = 32;
const STORE_PATH = /^((?:\/[^/]+)*?\/[0-9a-df-np-sv-z]{32}-[\w+.?=-]+)(\/.*)?$/s;

/** Splits a path at the end of its store path, whichever folder the store is in. */
export function splitStorePath(path: string): { top: string; rest: string } | undefined {
  const [, top, rest = ""] = (path.length <= 4096 && STORE_PATH.exec(path)) || [];
  return top === undefined ? undefined : { top, rest };
}

export function isStorePath(path: string): boolean {
  return splitStorePath(path)?.rest === "";
}

/** "hello" for /nix/store/HASH-hello.drv. */
export function storeName(path: string): string {
  return (isStorePath(path) ? basename(path).slice(HASH_LENGTH + 1) : basename(path)).replace(/\.drv$/, "");
}

/** What is left of `path` within `folder`: "" for the folder itself. A `..` could lead anywhere. */
export function pathWithin(folder: string, path: string): string | undefined {
  if (!isInside(path, folder)) return undefined;
  const parts = path.slice(folder.length).split("/");
  return parts.includes("..") ? undefined : parts.filter((part) => part !== "" && part !== ".").join("/");
}

/** What stands for a content-addressed output in the derivations that use it. */
export function inputPlaceholder(drvPath: string, output: string): string {
  const name = output === "out" ? storeName(drvPath) : `${storeName(drvPath)}-${output}`;
  const text = `nix-upstream-output:${basename(drvPath).slice(0, HASH_LENGTH)}:${name}`;
  // Nix's base 32 reads a hash as one little-endian number.
  const number = BigInt(`0x${createHash("sha256").update(text).digest().reverse().toString("hex")}`);
  const digits = [...number.toString(32).padStart(52, "0")];
  return `/${digits.map((digit) => ALPHABET[Number.parseInt(digit, 32)]).join("")}`;
}
