import type { Job } from "../../events/catalog.js";
import { BRANCHES, entryOf, HARMLESS_FILE, WORDS } from "../../events/catalog.js";
import { subjectsOf } from "../../events/matching.js";
import { typedFilesIn } from "../../hook/hints/literals.js";
import type { ScenarioEvent, Words } from "../../model/scenario.js";
import type { JsonObject } from "../../support/json.js";
import { withValueAt } from "../../support/json.js";
import type { Proof } from "../proof.js";
import { sampleFor } from "./firing.js";

/** One way into a hook: a tool that its matcher takes, or its event itself. */
export interface Door {
  /** What can be put to the hook there. `plain` has nothing to vary. */
  kind: "command" | "file" | "prompt" | "plain";
  /** It holds only the harmless words. */
  control: ScenarioEvent;
  isWrite: boolean;
}

const JOBS: readonly Job[] = ["command", "write", "edit", "read"];
const ASKS_GIT =
  /\b(?:rev-parse|symbolic-ref|show-current|ls-files|check-ignore)\b|\bgit\b.{0,40}\b(?:status|diff|log|add|branch|stash)\b/;

const knownDoors = new WeakMap<Proof, Door[]>();

export function doorsOf(proof: Proof): Door[] {
  const doors = knownDoors.get(proof) ?? findDoors(proof);
  knownDoors.set(proof, doors);
  return doors;
}

function findDoors({ settings, source }: Proof): Door[] {
  const { catalog } = settings.caller;
  const shape = catalog && entryOf(catalog.events, settings.event);
  if (catalog === undefined || shape === undefined) return [];
  const { tool } = shape;
  const known =
    tool === undefined
      ? []
      : subjectsOf(catalog, shape).filter(({ input, isRetired }) => input && !isRetired);
  const main = JOBS.flatMap((job) => known.find(({ does }) => does?.includes(job)) ?? []);
  const world: Words = source.some((line) => ASKS_GIT.test(line)) ? { branch: BRANCHES.topic } : {};
  return (tool === undefined ? [undefined] : [...new Set([...main, ...known])]).flatMap((subject): Door[] => {
    const given = tool && subject && (withValueAt({}, tool.name, subject.name) as JsonObject);
    if (given && !settings.caller.matches(settings.matcher, settings.event, given)) return [];
    const sample = sampleFor(settings, { given });
    if (sample.kind !== "json") return [];
    const holds = (word: string): boolean => JSON.stringify(sample.value).includes(word.trim());
    const kind =
      shape.role === undefined || (subject !== undefined && !main.includes(subject))
        ? "plain"
        : shape.role === "prompt"
          ? "prompt"
          : holds(WORDS.command)
            ? "command"
            : holds("notes.txt")
              ? "file"
              : "plain";
    const changed = world.branch && kind !== "file" && { changed: [HARMLESS_FILE, ...typedFilesIn(source)] };
    const words = { ...world, ...changed, ...(kind === "file" && { file: HARMLESS_FILE }) };
    return [
      { kind, control: { given, words, guessed: true }, isWrite: kind === "file" && holds(WORDS.content) },
    ];
  });
}
