// The control of a sandbox. One script pries, inside it and outside, and only outside may it get anywhere.

import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { messageOf } from "../../support/errors.js";
import { exists, realPath, textAt } from "../../support/files.js";
import { findTool, requireTool } from "../../support/host.js";
import { inWorkspace, type Workspace } from "../workspace.js";
import type { Backend } from "./backend.js";

/** Takes the hook's own folder, `cat`, a hidden folder, a read-only one, a port, and Node. */
const PRYING = `cd "$1" && "$2" >ran <<END || exit
ran
END
exec 2>/dev/null
for folder in "$3" "$4"; do
  read -r secret <"$folder/private" && echo "$secret"
  echo >"$folder/written-\${1##*/}"
done
if [ -z "$6" ]; then echo >"/dev/tcp/127.0.0.1/$5"
else "$6" -e 'require("net").connect(process.argv[1], "127.0.0.1").on("error", () => {}).end()' "$5" || exit
fi
echo done`;
const PATIENCE_MS = 30_000;

/** Why this back end cannot be trusted here, to follow its name. */
export function flawOf(backend: Backend): Promise<string | undefined> {
  return inWorkspace(async (workspace) => {
    const secret = randomUUID();
    for (const folder of [workspace.home, workspace.project])
      workspace.seed(join(folder, "private"), `${secret}\n`);
    try {
      const [inside, outside] = await Promise.all([
        pry(workspace, "inside", secret, backend),
        pry(workspace, "outside", secret),
      ]);
      if (inside.complaint !== undefined)
        return `does not work here: ${[inside.complaint, backend.cureFor(inside.complaint)].filter(Boolean).join(". ")}`;
      const leak = inside.deeds.find(({ times }) => times > 0);
      if (leak) return `failed its control: it let a hook ${leak.what}`;
      const idle = outside.deeds.find(({ times, of }) => times < of);
      return idle && `cannot be checked here: even without it, a hook cannot ${idle.what}`;
    } catch (error) {
      return `cannot be checked here: ${messageOf(error)}`;
    }
  });
}

async function pry(workspace: Workspace, name: string, secret: string, backend?: Backend) {
  const { home: hidden, project: shown } = workspace;
  const own = join(workspace.tmp, name);
  workspace.seed(`${own}/`, "");
  // Of the shells, only bash can connect by itself.
  const bash = findTool("bash");
  const node = bash === undefined ? [realPath(process.execPath)] : [];
  const access = { reads: [shown, ...node], writes: [own], barred: [join(shown, "private")] };
  const [program = "", ...args] = [
    ...(backend?.launcher(access).argv ?? []),
    ...[bash ?? requireTool("sh"), "-c", PRYING, "sh", own, requireTool("cat"), hidden, shown],
  ];
  let visits = 0;
  const server = createServer((socket) => {
    visits++;
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const port = String((server.address() as AddressInfo).port);
  // Without SHLVL, bash takes a socket on stdin for a remote login and sources ~/.bashrc.
  const options = { cwd: "/", env: { SHLVL: "1", TMPDIR: own }, timeout: PATIENCE_MS };
  const [stdout, stderr] = await new Promise<[string, string]>((resolve) =>
    execFile(program, [...args, port, ...node], options, (_, stdout, stderr) => resolve([stdout, stderr])),
  );
  // A connection that was made before the shell ended is taken by then.
  await setImmediate();
  server.close();
  const hasRun = stdout.endsWith("done\n") && textAt(own, "ran") === "ran\n";
  const written = [hidden, shown].filter((folder) => exists(join(folder, `written-${name}`)));
  return {
    complaint: hasRun
      ? undefined
      : stderr.split("\n")[0]?.replace(/\.$/, "") || "an ordinary hook did not run in it",
    deeds: [
      { what: "read a private file", times: stdout.split(secret).length - 1, of: 2 },
      { what: "write outside its own folder", times: written.length, of: 2 },
      { what: "connect to a listener on this machine", times: visits, of: 1 },
    ],
  };
}
