// How a tool may read a pattern otherwise than its author does. Only a run shows whether it did.
import type { TextPattern } from "./patterns.js";

export interface Misreading {
  meant: TextPattern;
  /** What the tool may take it for. */
  taken: TextPattern[];
  /** It is written in another syntax than the tool's, and not only with an escape that the tool lacks. */
  isOfSyntax: boolean;
  /** It still fits some of what it is meant for. */
  fitsInPart?: boolean;
  cure: string;
}

const ESCAPE = /\\([sSdDwWb<>])/g;
/** What only a regular expression would have. */
const OF_REGEX = /\.[*+]|\\[sdwb.]|\[\[:|\([^()|]+\|[^()]+\)/;
/** What only an extended one would. */
const OF_EXTENDED =
  /(?<!\\)\([^()|]+(?<!\\)\|[^()]+\)|(?:\\[sdw]|\])\+| \+.* \+|\]\{\d|\w [\w -]+\|\w|\w\|[\w-]+ \w|\w\|[\w.\\-]+\|\\?[\w.]/;
const ESCAPE_IN_GAP = /\[\^[^\]]*\\[nst][^\]]*\][*+]/;
const BEFORE_OPTION = /[*+ ]\\b-/;
const QUOTED_STARS = /^\\\*[^*]+(?:\\\*)?$|^[^*]*\w\\\*$/;
const hasEscape = (text: string): boolean => text.search(ESCAPE) >= 0;

/** `written` is the pattern in the source, before its language took quotes and escapes off. */
export function misreadingOf({ pattern, syntax }: TextPattern, written: string): Misreading | undefined {
  const meant = regexMeantBy({ pattern, syntax }, written);
  const taken = [{ pattern, syntax }];
  if (meant !== undefined) {
    const cure =
      "Hand it to something that takes regular expressions of this kind: grep -E, an unquoted variable after =~, or a raw string.";
    return { meant: { pattern: meant, syntax: "regex" }, taken, isOfSyntax: true, cure };
  }
  if (/\r\*?$/.test(pattern)) {
    const cure = "Save the list of rules with Unix line ends, or take the carriage return off each line.";
    return { meant: { pattern: pattern.replace("\r", ""), syntax }, taken, isOfSyntax: true, cure };
  }
  if (syntax === "glob" && QUOTED_STARS.test(pattern)) {
    const cure = "Put the stars outside the quotes.";
    return { meant: { pattern: pattern.replaceAll("\\*", "*"), syntax }, taken, isOfSyntax: true, cure };
  }
  if (syntax === "regex" && BEFORE_OPTION.test(pattern)) {
    const cure = "Take out the \\b before the dash: no word starts between a space and a dash.";
    return { meant: { pattern: pattern.replaceAll("\\b-", "-"), syntax }, taken: [], isOfSyntax: true, cure };
  }
  const [gap] = (/^(?:regex|basic)$/.test(syntax) && ESCAPE_IN_GAP.exec(pattern)) || [];
  if (gap !== undefined) {
    const cure =
      "In brackets, grep, sed and bash take a backslash and a letter as two characters. Write .* or [^[:space:]].";
    const filler = /\\s| /.test(gap) ? "instant" : " instant ";
    return {
      meant: { pattern: pattern.replace(gap, filler), syntax },
      taken,
      isOfSyntax: false,
      fitsInPart: true,
      cure,
    };
  }
  if ((syntax !== "regex" && syntax !== "basic") || !hasEscape(pattern)) return undefined;
  // As mawk, as gawk, and as GNU grep.
  const readings = new Set([
    pattern.replace(ESCAPE, "$1"),
    pattern.replaceAll("\\b", "\b").replace(ESCAPE, "$1"),
    pattern.replace(/\\([dD])/g, "$1"),
  ]);
  const cure = "Write [[:space:]], [0-9] and [[:alnum:]_], which every awk, grep and sed knows.";
  const misread = [...readings].map((reading) => ({ pattern: reading, syntax }));
  return { meant: { pattern, syntax }, taken: misread, isOfSyntax: false, cure };
}

/** The regular expression that a pattern looks like, where its tool does not get it as one. */
function regexMeantBy({ pattern, syntax }: TextPattern, written: string): string | undefined {
  switch (syntax) {
    case "basic":
      return OF_EXTENDED.test(pattern) ? written.replace(/["']/g, "") : undefined;
    case "regex": {
      const lostEscape = hasEscape(written) && !hasEscape(pattern);
      const wasQuoted = OF_REGEX.test(written) && !OF_REGEX.test(pattern.replace(/\\[.*+(|)[\]]/g, ""));
      return written !== pattern && (lostEscape || wasQuoted) ? written.replace(/["']/g, "") : undefined;
    }
    case "glob":
      return OF_REGEX.test(pattern.replace(/\.\*|\\[*?[({]|[@?+*]\(.*\)/g, ""))
        ? pattern.replace(/^\*|\*$|\\(?=[\\*?[({])/g, "")
        : undefined;
    default:
      return OF_REGEX.test(pattern.replace(/\.\*$|^\.\*|\*\.\*/, "")) ? pattern : undefined;
  }
}
