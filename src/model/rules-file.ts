import { choice, closed, listOf, STRING, type ValueOf } from "../support/schema.js";
import { CASE } from "./cases.js";
import { CALLER_NAMES, FINDING_CODES } from "./names.generated.js";
import { option } from "./option.js";
import { RULE_OPTIONS } from "./rules.js";
import { TEXT } from "./values.js";

const MATCH = closed({
  command: option(TEXT, "a part of the command, as text"),
  caller: choice(...CALLER_NAMES),
  event: TEXT,
  matcher: option(STRING, "the whole matcher, as the config has it"),
  file: option(TEXT, "the config file, or a folder above it"),
});
export type FileMatch = ValueOf<typeof MATCH>;

const match = option(MATCH, "selects the hooks that fit every key given; without it, all hooks");

/** hookproof.json. schemas/config.schema.json is made from this. */
export const RULES_FILE = closed(
  {
    $schema: STRING,
    version: { const: 1 },
    exclude: option(listOf(TEXT), "folders and config files that the scan leaves out"),
    failOn: RULE_OPTIONS.failOn,
    cases: option(listOf(CASE), "what an agent tries, and what must come of it"),
    hooks: listOf(closed({ match, ...RULE_OPTIONS, reason: option(STRING, "for the reader") })),
    waivers: listOf(
      closed({ match, code: choice(...FINDING_CODES, "not-proven"), reason: TEXT }, ["code", "reason"]),
    ),
  },
  ["version"],
);
