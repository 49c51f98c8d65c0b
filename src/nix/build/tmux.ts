// A tmux server of one trial's own. Its log shows a wrong command even where the hook hides the complaint.

import { createInterface } from "node:readline";
import { execa } from "execa";
import type { DesktopUse } from "../../run/trial.js";
import { posixShell, requireTool } from "../../support/host.js";
import { within } from "../../support/tasks.js";

const WAIT_MS = 10_000;
/** A scratch server lacks the user's sessions and options, so a target that it cannot find is no mistake. */
const MISTAKE =
  /^\S+ client-\d+ message: ((?:(?:unknown|ambiguous|invalid|bad) (?:command|option|value|style|colour|key)|value is invalid): (?:\w+=)?(\w[\w-]*)|(?:command|usage:) .*)/gm;

interface TmuxServer {
  /** The value of TMUX in its pane. */
  address: string;
  stop(): Promise<{ wasUsed: boolean; rejections: DesktopUse["rejections"] }>;
}

/** It listens on the default socket under `folder`, and has a client attached. None if the program is no tmux. */
export async function startTmux(program: string, folder: string): Promise<TmuxServer | undefined> {
  const client = execa(program, ["-f", "/dev/null", "-C", "new-session", requireTool("cat"), "-"], {
    env: { TMUX_TMPDIR: folder, SHELL: posixShell(), LANG: "C.UTF-8" },
    ...{ extendEnv: false, reject: false, stderr: "ignore" },
  });
  const lines = createInterface(client.stdout)[Symbol.asyncIterator]();
  const readUpTo = async (end: RegExp, text = ""): Promise<string> => {
    const { value, done } = await lines.next();
    return done ? "" : end.test(value) ? `${text}${value}` : readUpTo(end, `${text}${value}\n`);
  };
  const ask = async (command: string, end: RegExp): Promise<string> => {
    client.stdin.write(`${command}\n`);
    return (await within(WAIT_MS, readUpTo(end))) || "";
  };
  // It then ends with its client, also if this process is killed.
  const started = await ask("set destroy-unattached on ; display -p 'at #{socket_path},#{pid},0'", /^at /);
  const address = /^at (.*)/m.exec(started)?.[1];
  if (address === undefined) return void client.kill("SIGKILL");
  return {
    address,
    async stop() {
      const log = await ask("show-messages ; display -p shown", /^shown$/);
      client.stdin.end("kill-server\n");
      await within(WAIT_MS, client);
      const isOfHook = ([, pid]: string[]): boolean => Number(pid) !== client.pid;
      return {
        wasUsed: [...log.matchAll(/ client-(\d+) /g)].some(isOfHook),
        rejections: [...log.matchAll(MISTAKE)]
          .map(([, complaint = "", word]) => ({ complaint, word }))
          .reverse(),
      };
    },
  };
}
