import { basename, dirname, join, relative, resolve } from "node:path";
import type { Place } from "../events/catalog.js";
import { addSource, prologueOf } from "../hook/sources.js";
import type { Scenario, ScenarioEvent } from "../model/scenario.js";
import { variationOf } from "../model/scenario.js";
import { type Location, stepsOf, type Trace, type TraceStep } from "../model/trace.js";
import type { Launch } from "../run/driver/launch.js";
import { projectOf } from "../run/firing.js";
import type { Runner } from "../run/runner.js";
import type { Stage } from "../run/stage.js";
import { type Setup, searchPathOf, type Trial } from "../run/trial.js";
import type { Workspace } from "../run/workspace.js";
import { secretsOf } from "../secrets/secrets.js";
import { nodeTexts, type Script, type SourceSite, sitesIn } from "../source/script.js";
import {
  BULK_FOLDERS,
  exists,
  findProgram,
  isInside,
  isUnlinked,
  readStart,
  realPath,
} from "../support/files.js";
import { findTool } from "../support/host.js";
import { tryParseJson, withTexts } from "../support/json.js";
import { oncePer, remembered } from "../support/maps.js";
import { regexQuote } from "../support/text.js";
import { instrumented } from "./instrument.js";
import { maskPrivatePatterns } from "./private-patterns.js";
import { commandWordsOf, sourcesOf } from "./setup.js";
import { recordIn, ShellLog, type ShellRecord, wordsOfRecord } from "./shell-log.js";
import { patternsOfGit } from "./tools.js";
import shellTracer from "./tracers/bash.tracer.sh";
import nodeTracer from "./tracers/node.tracer.cjs";
import oldBashTracer from "./tracers/old-bash.tracer.sh";
import pythonTracer from "./tracers/python.tracer.py";

export interface Traced {
  trial: Trial;
  /** Empty for a hook that cannot be traced. */
  trace: Trace;
}

const LOG_BYTES = 8_000_000;
const LIST_BYTES = 64_000;
/** Each may show one more script, which only the next can trace. */
const MOST_RUNS = 4;
const FOR_SH = /^#! *\S*\/(?:env +)?(?:da)?sh\b/;
/** Stands for a trial's own folder, in what must hold for the next trial too. */
const WORKSPACE = "${HOOKPROOF_TRACE%/*}";

/** Runs one hook's scenarios under the tracers of all its languages. Its files stay as they are. */
export class Tracer {
  /** The words by which it has started scripts for sh. */
  readonly #shScripts = new Set<string>();

  readonly #tracesOf = oncePer((_: ScenarioEvent) => new Map<string, Promise<Traced>>());
  readonly #visible = oncePer((all: Script[]) => all.filter(({ path }) => !path || this.shows(path)));

  constructor(
    private readonly setup: Setup,
    private readonly runner: Runner,
    /** Whether the hook can see a file. It writes the log, and must not get another file read by that. */
    private readonly shows: (path: string) => boolean,
  ) {
    for (const word of commandWordsOf(setup)) this.#noteShScript(word, setup.target.base);
  }

  get scripts(): Script[] {
    return this.#visible(sourcesOf(this.setup));
  }

  /** Once, however often it is asked for. */
  trace(scenario: Scenario): Promise<Traced> {
    return remembered(this.#tracesOf(scenario.event), variationOf(scenario), () => this.#trace(scenario));
  }

  async #trace(scenario: Scenario): Promise<Traced> {
    for (let run = 1; ; run++) {
      const known = this.#needsPreparing();
      let trace: Trace = [];
      const trial = await this.runner.run(scenario, (launch, workspace, stage) => ({
        launch: this.#prepared(launch, workspace),
        onEnd: () => {
          trace = this.#stepsIn(stage, workspace);
        },
      }));
      this.setup.onTrace?.(trace);
      if (run === MOST_RUNS || known === this.#needsPreparing()) return { trial, trace };
    }
  }

  #needsPreparing(): number {
    return this.#shScripts.size + this.scripts.filter(({ language }) => language !== "python").length;
  }

  #noteShScript(word: string, cwd: string, workspace?: Workspace): void {
    const isSh =
      word.includes("/") &&
      /^[\w@%+:,./-]+$/.test(word) &&
      FOR_SH.test(String(readStart(resolve(cwd, word), 100)));
    if (isSh) this.#shScripts.add(workspace ? word.replace(workspace.root, () => `"${WORKSPACE}"`) : word);
  }

  #prepared(launch: Launch, workspace: Workspace): Launch {
    const { scripts } = this;
    const folder = join(workspace.root, "trace");
    const inPatterns = nodeTexts(scripts, "glob").flatMap((glob) => glob.match(/(?<=\0)\w+(?=\0)/g) ?? []);
    const variables = [...new Set(inPatterns)].map((name) => `"${name}=\${${name}-}"`).join(" ");
    const ofNode = scripts.filter(({ language }) => language === "node");
    const files = {
      log: "",
      "sitecustomize.py": pythonTracer,
      "tracer.cjs": nodeTracer,
      "old-bash.sh": oldBashTracer,
      "scripts.json": JSON.stringify(
        ofNode.map((one) => ({
          name: regexQuote(basename(one.file)),
          text: one.text,
          code: instrumented(one) ?? one.text,
        })),
      ),
      "tracer.sh": shellTracer
        .replace("@patternVariables@", () => variables)
        .replace("@shScripts@", () => [...this.#shScripts].join(" ")),
    };
    for (const [name, text] of Object.entries(files)) workspace.seed(join(folder, name), text);
    const { PYTHONPATH, NODE_OPTIONS = "", BUN_OPTIONS = "" } = { ...launch.inheritedEnv, ...launch.env };
    const preloaded = join(folder, "tracer.cjs");
    const bash = findProgram("bash", searchPathOf(this.setup)) ?? findTool("bash");
    return {
      ...launch,
      argv: bash === undefined ? launch.argv : [bash, "-c", '_hookproof_exec "$@"', "sh", ...launch.argv],
      env: {
        ...launch.env,
        HOOKPROOF_TRACE: folder,
        BASH_ENV: join(folder, "tracer.sh"),
        PYTHONPATH: PYTHONPATH ? `${folder}:${PYTHONPATH}` : folder,
        NODE_OPTIONS: `--require ${JSON.stringify(preloaded)} ${NODE_OPTIONS}`,
        BUN_OPTIONS: `${JSON.stringify(`--preload=${preloaded}`)} ${BUN_OPTIONS}`,
      },
    };
  }

  #stepsIn({ cwd, place, writes, relocation }: Stage, workspace: Workspace): Trace {
    const { target } = this.setup;
    const log = join(workspace.root, "trace/log");
    const texts = isUnlinked(log) ? String(readStart(log, LOG_BYTES) ?? "").split("\x1e") : [];
    const fromProject = (text: string): string => text.replaceAll(place.project, () => projectOf(this.setup));
    const files = new Map<string, string>();
    const fileOf = (name: string): string => remembered(files, name, () => this.#scriptAt(name, cwd, place));
    const entries = texts.flatMap((text): (TraceStep | ShellRecord)[] => {
      const step = text.startsWith("{") ? (tryParseJson(text) as TraceStep | undefined) : undefined;
      if (typeof step?.at?.file === "string")
        return [{ ...step, at: { ...step.at, file: fileOf(step.at.file) } }];
      return [recordIn(text.replaceAll("\x1d", "\n"), fileOf) ?? []].flat();
    });
    const isLaid = (path: string): boolean =>
      isInside(path, place.project) && exists(join(writes, relative(place.project, path)));
    const shell = new ShellLog({
      scripts: this.scripts,
      functions: new Set(nodeTexts(this.scripts, "function")),
      cwd,
      has: (path) => isLaid(path) || (exists(path) && (isInside(path, workspace.root) || this.shows(path))),
      linesOf: (inTrial) => {
        const path = relocation?.outward(inTrial) ?? inTrial;
        const text = this.shows(path) ? readStart(path, LIST_BYTES)?.toString() : undefined;
        const seen = text && this.setup.isolate ? secretsOf(this.setup.host).withStandIns(text) : text;
        return seen?.split(/\r?\n/) ?? [];
      },
    });
    const trace: TraceStep[] = [];
    for (const entry of withNotes(entries)) {
      if (!("kind" in entry)) trace.push(...shell.pipeBefore(entry));
      const at = this.#placed("kind" in entry ? entry.at : shell.lineOf(entry), trace);
      if (at === undefined) continue;
      const own = "kind" in entry && entry.kind === "ran" && { ownLine: entry.at.line };
      if ("kind" in entry && entry.kind === "started" && entry.words[0] === "git")
        trace.push(
          ...patternsOfGit(
            at,
            entry.words.map((word) => word.replace(/^["']|["']$/g, "")),
          ),
        );
      trace.push(...("kind" in entry ? [{ ...entry, ...own, at }] : shell.stepsOf({ ...entry, at })));
    }
    for (const { words } of stepsOf(trace, "started")) this.#noteShScript(words[0] ?? "", cwd, workspace);
    maskPrivatePatterns(trace, this.scripts, this.setup);
    const fromHome = (text: string): string => text.replaceAll(workspace.home, () => this.setup.host.home);
    return withTexts(trace, (text, key) =>
      key === "file" && target.project ? (relocation?.outward(text) ?? text) : fromHome(fromProject(text)),
    );
  }

  /** The name of a script in the log, as the path of one of the hook's own. Code with no file is "<inline>". */
  #scriptAt(name: string, cwd: string, place: Place): string {
    if (/^(?:|main|environment)$/.test(name)) return "";
    if (name.startsWith("<")) return "<inline>";
    const { project, pluginRoot } = this.setup.target;
    const inTrial = resolve(cwd, name);
    const path = realPath(
      project && isInside(inTrial, place.project) ? join(project, relative(place.project, inTrial)) : inTrial,
    );
    const find = (): string | undefined =>
      this.scripts.find((one) => one.path && realPath(one.path) === path)?.path;
    const [, entry] = this.scripts;
    const folders = [project, pluginRoot, entry?.path && dirname(realPath(entry.path))];
    const isOwn = folders.some(
      (folder) => folder && folder !== "/nix/store" && isInside(path, realPath(folder)),
    );
    const isBulk = path.split("/").some((part) => BULK_FOLDERS.includes(part));
    if (find() === undefined && isOwn && this.shows(path) && !isBulk) addSource(this.setup.target, path);
    return find() ?? (basename(name) === "tracer.sh" ? TRACER : "<other>");
  }

  /** Undefined for a line that is not the hook's. Inline code lies where the shell last started a program. */
  #placed(at: Location, earlier: Trace): Location | undefined {
    const starter = at.file.startsWith("<i")
      ? earlier.findLast(({ kind }) => kind === "started")?.at
      : undefined;
    const script = this.scripts.find(({ file }) => file === (starter ?? at).file);
    if (script === undefined || prologueOf(script).has(at.line)) return undefined;
    if (starter === undefined) return at;
    const distanceTo = ({ node }: SourceSite): number => Math.abs(node.line - starter.line);
    const [code] = sitesIn([script], "embedded").sort((a, b) => distanceTo(a) - distanceTo(b));
    return code && { file: starter.file, line: code.node.line + at.line - 1 };
  }
}

const TRACER = "<tracer>";

/** What the tracer has noted goes to the command that it is about. Its own commands are marked as its own. */
function withNotes(entries: readonly (TraceStep | ShellRecord)[]): (TraceStep | ShellRecord)[] {
  const lastOf = new Map<string, ShellRecord>();
  let trap: ShellRecord | undefined;
  return entries.map((entry) => {
    if ("kind" in entry) return entry;
    const isOwn = entry.at.file === TRACER || /^(?:case \$\{)?_hookproof_|^: hookproof-/.test(entry.expanded);
    const last = lastOf.get(entry.pid);
    // The tracer carries out an `exec` before bash logs it.
    if (entry.expanded.startsWith("_hookproof_before")) trap = entry;
    const isExec = entry.expanded.startsWith("_hookproof_exec ");
    if (isExec && trap?.pid === entry.pid && trap.written.includes("exec "))
      return { ...trap, expanded: entry.expanded.replace("_hookproof_", "") };
    if (!isOwn) lastOf.set(entry.pid, entry);
    else if (last && /^: hookproof-(?:case|result)/.test(entry.expanded))
      last.notes = wordsOfRecord(entry).slice(2);
    return isOwn ? { ...entry, at: { file: TRACER, line: 0 } } : entry;
  });
}
