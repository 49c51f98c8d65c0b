import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { objectIn } from "../callers/printed.js";
import type { Offline, ToolCall } from "../callers/session.js";
import { Limits } from "../run/driver/limits.js";
import { launcherOf } from "../run/sandbox/mounts.js";
import { messageOf, ProbeError } from "../support/errors.js";
import { type Environment, signalGroup } from "../support/host.js";
import type { JsonObject } from "../support/json.js";

// One run of a real agent against the mock model. The only code that starts an agent.

/** It stands for the model's address, which is known only inside the sandbox. */
export const MODEL_URL = "http://mock-model.invalid";

export interface Session {
  offline: Pick<Offline, "isTurn" | "reply">;
  /** bubblewrap's command that runs another with loopback alone. Empty where this process has no more than that. */
  launcher: readonly string[];
  /** A private folder that the sandbox shows at the same path. */
  folder: string;
  argv: readonly string[];
  cwd: string;
  /** All of the agent's variables. */
  env: Environment;
  /** Files to remove, in the sandbox, before the agent starts. */
  removals?: readonly string[];
  prompt: string;
  calls: readonly ToolCall[];
  /** The run is ended at the model's request of this number. */
  mostTurns: number;
  timeoutMs: number;
  onTurn?(request: ModelRequest): void;
  signal?: AbortSignal;
}

export interface SessionEnd {
  requests: ModelRequest[];
  turns: number;
  timedOut: boolean;
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
}

/** Runs in the sandbox. It leads a port on loopback to the model's socket, and starts the agent. */
const RELAY = `
const { readFileSync, rmSync } = require("node:fs");
const net = require("node:net");
const { socket, argv, cwd, env, removals } = JSON.parse(readFileSync(process.argv[1], "utf8"));
const refuse = (cause) => process.exit(console.error(cause) ?? 127);
if (Object.values(require("node:os").networkInterfaces()).flat().some(({ internal }) => !internal))
  refuse("an agent is run only where there is no network");
for (const file of removals) rmSync(file, { force: true });
const server = net.createServer((client) => require("node:stream").pipeline(client, net.connect(socket), client, () => {}));
server.listen(0, "127.0.0.1", () => {
  const url = "http://127.0.0.1:" + server.address().port;
  const [[program, ...args], variables] = JSON.parse(JSON.stringify([argv, env]).replaceAll("${MODEL_URL}", url));
  require("node:child_process")
    .spawn(program, args, { cwd, env: variables, stdio: "inherit" })
    .on("error", ({ message }) => refuse(message))
    .on("exit", (status) => process.exit(status ?? 1));
});`;

/** Long enough for what the agent has already printed to arrive. */
const LAST_OUTPUT_MS = 50;

export async function runSession(session: Session): Promise<SessionEnd> {
  const { launcher, folder, argv, cwd, env, removals = [], signal } = session;
  signal?.throwIfAborted();
  const [socket, plan] = [join(folder, "model"), join(folder, "plan.json")];
  writeFileSync(plan, JSON.stringify({ socket, argv, cwd, env, removals }));
  const limits = launcher.length === 0 ? undefined : new Limits(launcherOf(launcher));
  const requests: ModelRequest[] = [];
  let turns = 0;
  const end = (): void => signalGroup(child.pid, "SIGKILL");
  const model = await startMockModel(socket, session, (request) => {
    requests.push(request);
    if (!request.isTurn || turns >= session.mostTurns) return;
    session.onTurn?.(request);
    if (++turns === session.mostTurns) setTimeout(end, LAST_OUTPUT_MS).unref();
  }).catch((error: unknown) => {
    throw new ProbeError(`cannot start the mock model (a shorter TMPDIR may help): ${messageOf(error)}`);
  });
  const [program = "", ...args] = [...launcher, process.execPath, "-e", RELAY, plan];
  const bare = { env: {}, extendEnv: false, cwd: "/", detached: true };
  const ending = { timeout: session.timeoutMs, cancelSignal: signal, killSignal: "SIGKILL" } as const;
  const child = execa(program, args, { ...bare, ...ending, input: session.prompt, reject: false });
  limits?.watch(child.pid, end);
  // A process that has left the agent's group may still hold its output.
  child.once("exit", () => {
    end();
    setTimeout(() => [child.stdout.destroy(), child.stderr.destroy()], 10 * LAST_OUTPUT_MS).unref();
  });
  try {
    const { timedOut, exitCode, stdout, stderr } = await child;
    signal?.throwIfAborted();
    limits?.throwIfPassed();
    return { requests, turns, timedOut, exitCode, stdout, stderr };
  } finally {
    limits?.stop();
    model.close().closeAllConnections();
  }
}

export interface ModelRequest {
  path: string;
  isTurn: boolean;
  body: JsonObject;
}

export const callId = (turn: number): string => `mock_${turn}`;

/**
 * A model on a Unix socket. It asks for each of `calls` in turn, and then says that it is done.
 * `record` is given every request before it is answered.
 */
async function startMockModel(
  socket: string,
  { offline, calls }: Session,
  record: (request: ModelRequest) => void,
): Promise<Server> {
  let turns = 0;
  const server = createServer(async (request, response) => {
    const path = request.url?.split("?")[0] ?? "";
    const body = objectIn(await text(request).catch(() => "")) ?? {};
    const isTurn = request.method === "POST" && offline.isTurn(path, body);
    record({ path, isTurn, body });
    if (!isTurn) return void response.writeHead(404).end();
    const events = offline.reply(callId(turns), calls[turns++]);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map(frameOf).join(""));
  });
  await once(server.listen(socket), "listening");
  return server;
}

function frameOf(event: JsonObject | string): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}
