import { join } from "node:path";
import { WORDS } from "../../../events/catalog.js";
import type { ScenarioEvent } from "../../../model/scenario.js";
import type { Trial } from "../../../run/trial.js";
import type { Settings } from "../../proof.js";
import type { QuietDoor } from "../triggers.js";

/** The hook refuses an action only when it is sent in a way in which its caller never sends it. */
export interface Misplaced {
  trial: Trial;
  /** As a phrase: `in the field "input.command"`. */
  where: string;
  /** Where reading another field is not the cure. */
  fix?: string;
}

export type Seek = (send: (event: ScenarioEvent) => Promise<Trial>) => Promise<Trial | undefined>;

/** What hooks call the field that holds an action. */
export const KEYS = {
  command: ["command", "cmd"],
  file: ["file_path", "filePath", "filepath", "path", "file", "filename"],
  prompt: ["prompt", "user_prompt", "userPrompt", "message", "text"],
  url: ["url", "uri"],
  content: ["sql", "query", "command"],
};

export function actionTextOf({ words }: ScenarioEvent, { kind }: QuietDoor, { target }: Settings): string {
  return kind === "file"
    ? join(target.project ?? "/project", words?.file ?? "")
    : (words?.[kind] ?? WORDS[kind]);
}
