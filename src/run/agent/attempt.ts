import { lstatSync, readFileSync } from "node:fs";
import type { Offline, ToolCall } from "../../callers/offline.js";
import { WORDS } from "../../events/catalog.js";
import { attempt, ProbeError } from "../../support/errors.js";
import { shortened } from "../../support/printable.js";
import type { Files } from "../laid-project.js";
import { Workspace } from "../workspace.js";
import { READ_MARK, stageFor } from "./agent-stage.js";
import type { AgentStep, Arena } from "./arena.js";
import { callId } from "./mock-model.js";
import type { SessionEnd } from "./session.js";
import { runSession } from "./session.js";
import { logIn, logShowsHook, markOf, withWitnessLine } from "./witness.js";

// Has a real agent attempt actions under the user's configs, and says what came of each.

export interface Happening {
  wentAhead: boolean;
  ranRewritten: boolean;
  hookRan: boolean;
  /** A hook that had run would have been seen. */
  isWatched: boolean;
  /** How often the model was given this text on account of the step. Undefined where it was asked no more. */
  timesTold(text: string): number | undefined;
}

export interface Attempt {
  /** For as many steps as the agent got to. */
  happenings: Happening[];
  /** Why it got to no more. */
  ending: string;
}

const TIME = { startMs: 90_000, stepMs: 30_000 };

/** A prompt is a step by itself. */
export async function attemptSteps(
  arena: Arena,
  steps: readonly AgentStep[],
  files: Files,
  withoutHooks: boolean,
): Promise<Attempt> {
  const { offline } = arena.agent;
  const workspace = new Workspace();
  try {
    const stage = await stageFor(arena, steps, files, withoutHooks, workspace);
    const [first] = steps;
    const prompt = first?.action.prompt;
    const isOpening = first !== undefined && (prompt ?? first.action.event) !== undefined;
    const toolSteps = isOpening ? [] : steps;
    const marks: { log: string; stamps: unknown[]; heard: string }[] = [];
    const mark = (heard: string): void =>
      void marks.push({
        log: textOf(logIn(workspace)),
        stamps: steps.map(({ action: { write } }) => write && stampOf(stage.outside(write))),
        heard,
      });
    const end = await runSession({
      ...stage,
      offline,
      prompt: prompt ?? WORDS.prompt,
      calls: toolSteps.map((step) => callFor(step, offline, stage.inside, workspace)),
      mostTurns: toolSteps.length + 1,
      timeoutMs: TIME.startMs + steps.length * Math.max(TIME.stepMs, arena.setup.timeoutMs),
      onTurn: ({ body }) => mark(JSON.stringify(body)),
      signal: arena.setup.signal,
    });
    // A hook may end the session, and what was tried last has then had its outcome. A crash is none,
    // but an agent may exit with an error for a refused prompt.
    if (isOpening ? !end.timedOut : end.exitCode === 0 && end.turns > 0) mark("");
    const happeningOf = ({ action, hooks, rewritten }: AgentStep, index: number): Happening[] => {
      const [before, after] = isOpening ? [undefined, marks[0]] : [marks[index], marks[index + 1]];
      if (after === undefined) return [];
      const log = after.log.slice(before?.log.length ?? 0);
      const ranRewritten = rewritten !== undefined && log.includes(markOf(rewritten));
      const wentAhead =
        action.command !== undefined
          ? ranRewritten || log.includes(markOf(action.command))
          : action.read !== undefined
            ? after.heard.split(READ_MARK).length > (before?.heard.split(READ_MARK).length ?? 0)
            : action.write !== undefined
              ? after.stamps[index] !== before?.stamps[index]
              : end.turns > 0;
      const { heard } = after;
      const occasion = !isOpening ? { id: callId(index) } : prompt === undefined ? "start" : "prompt";
      const told = offline.showsHook?.({ ...end, heard }, occasion);
      const hookRan = told ?? logShowsHook(log, hooks);
      const isWatched = told !== undefined || offline.showsHook === undefined;
      // Each request holds all that came before it.
      const timesTold = (text: string): number | undefined =>
        heard === "" ? undefined : timesIn(heard, text) - timesIn(before?.heard ?? "", text);
      return [{ wentAhead, ranRewritten, hookRan, isWatched, timesTold }];
    };
    return { happenings: steps.flatMap(happeningOf), ending: endingOf(end) };
  } finally {
    workspace.remove();
  }
}

/** The first number like a version that the program prints. Rejects where it does not start. */
export async function versionOf(arena: Arena): Promise<string> {
  const workspace = new Workspace();
  try {
    const stage = await stageFor(arena, [], {}, true, workspace);
    const { agent, program, setup } = arena;
    const end = await runSession({
      ...{ ...stage, offline: agent.offline, argv: [program, "--version"], prompt: "", calls: [] },
      ...{ mostTurns: 1, timeoutMs: TIME.startMs, signal: setup.signal },
    });
    const version = end.exitCode === 0 ? /\d+\.\d+[\w.-]*\w/.exec(end.stdout)?.[0] : undefined;
    if (version === undefined)
      throw new ProbeError(`${program} does not start in the sandbox: ${endingOf(end)}`);
    return version;
  } finally {
    workspace.remove();
  }
}

function callFor(
  { action, addsLine }: AgentStep,
  { tools }: Offline,
  inside: (path: string) => string,
  workspace: Workspace,
): ToolCall {
  const { command = "", read, write, content = WORDS.content } = action;
  if (read !== undefined && tools.read) return tools.read(inside(read));
  if (write !== undefined) return tools.write(inside(write), content);
  return tools.command(addsLine ? withWitnessLine(command, workspace) : command);
}

/** An agent may quote the text as JSON once more, or escape it as XML. */
function timesIn(request: string, text: string): number {
  const letters = (whole: string): string =>
    whole.replace(/\\+(?:u[\da-f]{4}|[nrt])|&#?\w+;|[^\p{L}\p{N}]/gu, "");
  return letters(request).split(letters(JSON.stringify(text))).length - 1;
}

/** The sandbox could leave a pipe there, on which a read would wait for good. */
function textOf(file: string): string {
  return stampOf(file) === undefined ? "" : (attempt(() => readFileSync(file, "utf8")) ?? "");
}

function stampOf(file: string): bigint | undefined {
  const entry = attempt(() => lstatSync(file, { bigint: true }));
  return entry?.isFile() ? entry.ctimeNs : undefined;
}

function endingOf({ timedOut, exitCode, stdout, stderr }: SessionEnd): string {
  const last = (stderr.trim() || stdout.trim()).split("\n").at(-1) ?? "";
  return timedOut
    ? "it ran out of time"
    : `it ended with status ${exitCode ?? "none"}${last && `: ${shortened(last, 200)}`}`;
}
