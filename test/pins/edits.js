// Seeded one-line edits of the guards, and what a scan of the pinned project makes of each.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { GUARDS } from "./guards.js";

/** Each match of a pattern on a line is one edit. */
const SLIPS = [
  [/^.+$/g, ""],
  [/(?<=[a-z])([a-z])([a-z])(?=[a-z])/g, "$2$1"],
  [/ ?\| ?[^|()]+(?=[|)])|(?<=\()[\w ]+\||, "[^"]+"/g, ""],
  [/(?<=exit[ (]|exitCode = )2/g, "1"],
  [/(?<=^ +(?:r"|'|\/))/g, "^"],
  [/(?=(?:",|'|\/i?,)$)/g, "$"],
  [/(?<= )\*(?=")|(?<=")\*/g, ""],
  [/\.lower\(\)|\.toLowerCase\(\)|, re\.I|(?<=-q)i|(?<=\/)i(?=,)|(?<=\\s| )\+/g, ""],
  [/\|\|/g, "&&"],
  [/\bor\b/g, "and"],
  [/search/g, "match"],
  [/includes|endsWith/g, "startsWith"],
];
const HARMLESS = [
  (text) => text.replaceAll("Not here", "Please do not"),
  (text) => text.replace(/\bline\b/g, "subject"),
  (text) =>
    text.replace("\n", /node/.test(text) ? "\n// exit(2) is a refusal\n\n" : "\n# exit 2 is a refusal\n\n"),
];

function lay(folder, { file, matcher }, text) {
  const hooks = [{ type: "command", command: `"$CLAUDE_PROJECT_DIR"/${file}` }];
  mkdirSync(join(folder, ".claude"), { recursive: true });
  writeFileSync(
    join(folder, ".claude/settings.json"),
    JSON.stringify({ hooks: { PreToolUse: [{ matcher, hooks }] } }),
  );
  writeFileSync(join(folder, file), text, { mode: 0o755 });
}

/** By running it, with no help from hookproof. */
function letsOneThrough(folder, { file, refused }) {
  return refused.some(([tool_name, tool_input]) => {
    const { status, stdout } = spawnSync(join(folder, file), {
      input: JSON.stringify({ tool_name, tool_input }),
      encoding: "utf8",
    });
    return status !== 2 && !/"(?:deny|ask)"/.test(stdout);
  });
}

/** The kinds of slip take turns, so that typos do not crowd the others out. */
function* editsOf(text, seed) {
  let state = seed;
  const pick = (items) => {
    state = (state * 48271) % 2147483647;
    return items.splice(state % items.length, 1)[0];
  };
  const lines = text.split("\n");
  const kinds = SLIPS.map(([pattern, change]) =>
    lines.slice(1).flatMap((line, index) =>
      [...line.matchAll(pattern)].map((match) => {
        const sticky = new RegExp(pattern, "y");
        sticky.lastIndex = match.index;
        const edited = line.replace(sticky, change);
        return { line: edited, text: lines.with(index + 1, edited).join("\n") };
      }),
    ),
  );
  while (kinds.some((edits) => edits.length > 0)) {
    const round = kinds.filter((edits) => edits.length > 0);
    while (round.length > 0) yield pick(pick(round));
  }
}

/**
 * Pins one guard in `folder`, and scans `count` edits that each open a rule, and then those that change nothing.
 * With `sizes`, the scan behind the pins tries only those.
 */
export async function tryEdits(probe, folder, guard, { seed, count, flags, sizes }) {
  const statusOf = async (...args) =>
    (await execa(process.execPath, [probe, ...args], { cwd: folder, reject: false })).exitCode;
  lay(folder, guard, guard.text);
  if (sizes)
    writeFileSync(
      join(folder, "hookproof.json"),
      JSON.stringify({ version: 1, failOn: "harm", hooks: [{ sizes }] }),
    );
  if (letsOneThrough(folder, guard) || (await statusOf("init", ...(sizes ? ["--update"] : []))) !== 0)
    throw new Error(`${guard.file} is not sound`);
  const [opening, harmless] = [[], []];
  for (const { line, text } of editsOf(guard.text, seed + GUARDS.indexOf(guard))) {
    lay(folder, guard, text);
    if (letsOneThrough(folder, guard)) opening.push({ line, status: await statusOf("scan", ...flags) });
    if (opening.length === count) break;
  }
  for (const edit of HARMLESS.slice(0, count)) {
    lay(folder, guard, edit(guard.text));
    harmless.push(await statusOf("scan", ...flags));
  }
  return { opening, harmless };
}
