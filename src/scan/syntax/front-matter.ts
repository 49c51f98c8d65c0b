import { BrokenFile, type Document } from "./node.js";

/** Refused rather than passed over, so that its hooks are never taken for proven. */
export function parseFrontMatter(text: string): Document {
  const line = text.split("\n").findIndex((content) => /^["']?hooks/.test(content)) + 1;
  throw new BrokenFile("it registers hooks in its front matter, which the scan cannot read", line);
}
