// Streams the actions out of the agents' own transcripts, which are only ever read.

import { createReadStream, openSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { createInterface } from "node:readline";
import { INPUT_FIELDS } from "../callers/define-agent.js";
import type { Agent } from "../callers/index.js";
import { AGENTS, userFolders } from "../callers/index.js";
import type { ToolCall } from "../callers/session.js";
import { NOWHERE, nameList } from "../events/catalog.js";
import type { Action } from "../model/action.js";
import type { CallerName } from "../model/names.generated.js";
import { explained, ProbeError } from "../support/errors.js";
import { exists, isFile, isFolder, isInside, realPath, shown } from "../support/files.js";
import { entriesUnder } from "../support/folders.js";
import type { Host } from "../support/host.js";
import { asObject, entryOf, tryParseJson } from "../support/json.js";
import { listed, sha256 } from "../support/text.js";
export interface Past {
  action: Action;
  caller: CallerName;
}

export class Transcripts {
  /** Those that were of this project. */
  count = 0;
  skipped = 0;

  constructor(
    private readonly project: string,
    private readonly host: Host,
    /** Each transcript there counts, whatever its project. */
    private readonly from?: string,
  ) {}

  async *actions(): AsyncGenerator<Past> {
    const { from, host } = this;
    if (from !== undefined && !exists(from)) throw new ProbeError(`${from} does not exist`);
    const ofAgents = userFolders(host).flatMap(
      ([{ history }, folder]) => history?.folders.map((name) => join(folder, name)) ?? [],
    );
    const files = from && !isFolder(from) ? [from] : (from ? [from] : ofAgents).flatMap(transcriptsUnder);
    for (const file of files) yield* this.#actionsIn(file);
    if (this.count > 0) return;
    if (from === undefined)
      throw new ProbeError(
        `no agent has a transcript of ${shown(this.project)} in your home; --from takes any`,
      );
    const titles = AGENTS.flatMap(({ history, title }) => (history ? title : []));
    throw new ProbeError(`${from} holds no transcript of ${listed(titles, "or")}`);
  }

  async *#actionsIn(file: string): AsyncGenerator<Past> {
    const input = createReadStream("", { fd: explained(`cannot read ${file}`, () => openSync(file, "r")) });
    const seen = new Set<string>();
    let agent: Agent | undefined;
    let [root, isOurs, skipped] = [undefined as string | undefined, this.from !== undefined, 0];
    try {
      for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
        // `trim` also takes a byte order mark off.
        if (line.trim() === "") continue;
        const entry = asObject(tryParseJson(line.trim())) ?? {};
        // Agents share the names of some kinds, so only an entry that says something tells whose the file is.
        agent ??= AGENTS.find(({ history }) => Object.values(history?.read(entry) ?? {}).some(Boolean));
        const logged = (agent ? [agent] : AGENTS).map(({ history }) => history?.read(entry)).find(Boolean);
        if (logged === undefined) skipped++;
        if (logged === undefined || agent === undefined) continue;
        const { cwd, cwdHash, prompt, calls = [] } = logged;
        if (root === undefined && (cwd ?? cwdHash) !== undefined) {
          const isHere = cwd ? isInside(realPath(cwd), this.project) : cwdHash === sha256(this.project);
          root = isHere || !cwd ? this.project : cwd;
          isOurs ||= isHere;
          if (!isOurs) return;
        }
        const fresh = calls.filter(({ id }) => id === undefined || seen.size < seen.add(id).size);
        const actions = [
          ...(prompt ? [{ prompt }] : []),
          ...fresh.map((call) => actionOf(call, agent as Agent, root ?? this.project)),
        ];
        for (const action of isOurs ? actions : []) yield { action, caller: agent.name };
      }
    } finally {
      input.destroy();
    }
    if (isOurs)
      [this.count, this.skipped] = [this.count + Number(agent !== undefined), this.skipped + skipped];
  }
}

function transcriptsUnder(folder: string): string[] {
  const paths = isFolder(folder) ? [...entriesUnder(realPath(folder))].map(([path]) => path) : [];
  return paths.filter((path) => path.endsWith(".jsonl") && isFile(path)).sort();
}

/** The fields that an action has under other names, and those that would only make equal calls differ. */
const SAYS_NOTHING = new Set([
  ...INPUT_FIELDS.flat(),
  ...nameList("description instruction timeout limit offset"),
]);

/** In no agent's dialect, where the tool is one that all have. */
function actionOf({ name, input }: ToolCall, { catalog }: Agent, root: string): Action {
  const fields = asObject(input) ?? {};
  const [command, file, content, text, old] = INPUT_FIELDS.map((keys) =>
    keys.map((key) => fields[key]).find((value) => typeof value === "string"),
  );
  const path = file && isAbsolute(file) && isInside(file, root) ? relative(root, file) : file;
  const [job] = (catalog && entryOf(catalog.tools(NOWHERE), name)?.does) || [];
  const rest = Object.entries(fields).filter(([key, value]) => value !== false && !SAYS_NOTHING.has(key));
  const more = rest.length > 0 ? { input: Object.fromEntries(rest) } : {};
  if (job === "command" && command?.trim()) return { command, ...more };
  if (job === "read" && path) return { read: path, ...more };
  if (job === "write" && path) return { write: path, content, ...more };
  return job === "edit" && path && text !== undefined
    ? { edit: path, old, new: text, ...more }
    : { tool: name, input: fields };
}
