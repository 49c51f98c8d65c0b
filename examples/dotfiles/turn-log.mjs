#!/usr/bin/env node
// Notes when each turn ended, and in which project.
import { appendFile, mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const { cwd, session_id: session } = await json(process.stdin);
const folder = process.env.XDG_STATE_HOME ?? join(homedir(), ".local/state");
await mkdir(folder, { recursive: true });
await appendFile(join(folder, "agent-turns.jsonl"), `${JSON.stringify({ at: new Date(), cwd, session })}\n`);
