// The tables of docs/callers.md. Each cell is what the caller's folder in src/callers says, or does when asked.
import { fs } from "zx";
import { load } from "./load.mjs";

const PAGE = "docs/callers.md";
const PLACE = { project: "/project", home: "/home", sessionId: "id", transcript: "/transcript" };
const PLUGIN = { root: "/plugin", data: "/data" };

const code = (words) => words.map((word) => `\`${word}\``).join(", ");
const yesOrNo = (fact) => (fact ? "yes" : "no");
const guardEventOf = (caller) => caller.guardEvent ?? caller.defaultEvent;

function table(headings, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`.replace(/ {2,}/g, " ");
  return [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line), ""].join("\n");
}

/** A row for each fact, and a column for each caller. */
async function byFact(callers, facts) {
  const rows = Object.entries(facts).map(async ([name, cellOf]) => [
    name,
    ...(await Promise.all(callers.map(cellOf))),
  ]);
  return table(["", ...callers.map(({ title }) => title)], await Promise.all(rows));
}

const START = {
  "`--caller`": ({ name }) => code([name]),
  "default event": ({ defaultEvent }) => code([defaultEvent]),
  shell: ({ shell }) => (shell === "account" ? "yours" : shell),
  stdin: ({ stdin }) => stdin,
  "starts in the folder": ({ folder }) =>
    ({ current: "last entered", start: "it started in", project: "of the project" })[folder],
  "tried side by side": (caller) => yesOrNo(caller.overlaps?.(guardEventOf(caller))),
  "seconds allowed": (caller) => caller.limitOf(guardEventOf(caller)) ?? "unknown",
};

const outcomeOf =
  (exitStatus, stdout = "", stderr = "") =>
  async (caller) => {
    const { decision } = await caller.readAnswer(guardEventOf(caller), { exitStatus, stdout, stderr });
    return decision === "deny" ? "refused" : "runs";
  };

const ANSWERS = {
  "exits 2 with a reason": outcomeOf(2, "", "No."),
  "exits 2 in silence": outcomeOf(2),
  "exits 1": outcomeOf(1, "", "No."),
  "is missing (127)": outcomeOf(127, "", "sh: hook: not found"),
  "prints broken JSON": outcomeOf(0, '{"a":'),
  "times out": outcomeOf(null),
};

const MATCHERS = [
  "*",
  "Bash",
  "bash",
  "run_shell_command",
  "Bas",
  "Edit|Bash",
  "Edit, Bash",
  "Bash(git *)",
  ".*",
];

const fitOf = (matcher) => (caller) => {
  const event = guardEventOf(caller);
  const { value } = caller.sample({ name: event, action: { command: "git push" }, place: PLACE });
  return yesOrNo(caller.matches(matcher, event, value));
};

function filesRow({ title, configs: { project, home, plugins, unread = [] } }) {
  const isRead = (path) => !unread.some((never) => `${path}/`.startsWith(`${never.replace(/\/$/, "")}/`));
  const pathsOf = ({ folder, files }) => files.map((file) => `${folder}/${file}`).filter(isRead);
  const moved = home.movedBy ? `, moved by ${code([home.movedBy.variable])}` : "";
  return [
    title,
    code(project.flatMap(pathsOf)),
    code(pathsOf({ ...home, folder: `~/${home.folder}` })) + moved,
    plugins ? code([plugins.manifest]) : "",
  ];
}

function variablesRow(caller) {
  const namesIn = (place) => [
    ...new Set(caller.events.flatMap((event) => Object.keys(caller.variables(place, event)))),
  ];
  const always = namesIn(PLACE);
  const more = namesIn({ ...PLACE, plugin: PLUGIN }).filter((name) => !always.includes(name));
  return [caller.title, code(always), code(more)];
}

export async function callerTables() {
  const { AGENTS } = await load("src/callers/index.ts");
  const denialOf = (caller) => [caller.title, code([caller.spellingsOf(guardEventOf(caller)).deny])];
  const tables = {
    start: await byFact(AGENTS, START),
    answers: await byFact(AGENTS, ANSWERS),
    matchers: await byFact(
      AGENTS.filter(({ isMeasured }) => isMeasured),
      Object.fromEntries(MATCHERS.map((matcher) => [code([matcher.replace("|", "\\|")]), fitOf(matcher)])),
    ),
    denials: table(["Agent", "Refuses with"], AGENTS.map(denialOf)),
    files: table(["Agent", "Project", "Home", "Plugin"], AGENTS.map(filesRow)),
    variables: table(["Agent", "Variables", "Also for a plugin"], AGENTS.map(variablesRow)),
  };
  const marked = /(?<=<!--generated:(\w+)-->\n).*?(?=<!--end-->)/gs;
  return { [PAGE]: (await fs.readFile(PAGE, "utf8")).replace(marked, (_, name) => tables[name]) };
}
