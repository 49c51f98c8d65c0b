import type { Origin } from "./report.js";

/** As editors and terminals link it: `file:line`. */
export function placeOf({ file, line }: Partial<Origin> = {}): string {
  return [file, line].filter((part) => part !== undefined).join(":");
}

/** A text, after its place if it has one. */
export function placed(origin: Partial<Origin> | undefined, text: string): string {
  return origin?.file === undefined ? text : `${placeOf(origin)}: ${text}`;
}
