import { chmodSync, cpSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { execa, execaSync } from "execa";
import { describe, expect, test } from "vitest";
import { shellLine } from "../../src/support/shell.js";
import { command, runProbe } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";
import { lacks, skipUnless } from "../helpers/tools.js";

const shared = folderWith({
  "sound.sh": "#!/bin/sh\ncat >/dev/null\n",
  "deaf.sh": "#!/bin/sh\nexit 0\n",
  "locks.sh": "#!/bin/sh\ncat >/dev/null\nmkdir -p a/b\ntouch a/b/c\nchmod 0 a/b a .\n",
  "ends-group.sh": "#!/bin/sh\ncat >/dev/null\nkill 0\n",
});
// So that another user can run them, wherever the checkout is.
cpSync(dirname(command), shared, { recursive: true });
chmodSync(shared, 0o755);
const hasNamespaces = !execaSync("unshare", ["-rm", "true"], { reject: false }).failed;
const which = (name) => execaSync("sh", ["-c", `command -v ${name}`], { reject: false }).stdout;

/** Runs a bash line in which PROBE stands for the probe of one hook. */
async function statusOf(line, hook, launcher = []) {
  const probe = shellLine([process.execPath, `${shared}/main.cjs`, "--size", "300K", `${shared}/${hook}`]);
  const [program, ...args] = [...launcher, "bash", "-c", line.replace("PROBE", probe)];
  const { exitCode, stderr } = await execa(program, args, { reject: false, stdin: "ignore", cwd: shared });
  expect(stderr).not.toMatch(/^\s+at /m);
  return { exitCode, stderr };
}

async function verdicts(line, launcher) {
  const results = await Promise.all(["sound.sh", "deaf.sh"].map((hook) => statusOf(line, hook, launcher)));
  return results.map(({ exitCode }) => exitCode);
}

test.each([
  ["SIGPIPE ignored", "trap '' PIPE; exec PROBE"],
  ["stdin closed", "exec PROBE <&-"],
  ["every stream closed", "exec PROBE <&- >&- 2>&-"],
  ["a reader that has left", "PROBE | head -c 0; exit ${PIPESTATUS[0]}"],
  ["shell options in the environment", "set -euf; export SHELLOPTS POSIXLY_CORRECT=1; exec PROBE"],
])("with %s the verdicts are right", async (_, line) => {
  expect(await verdicts(line)).toEqual([0, 1]);
});

test.each([26, 34, 42, 64])(
  "with %d descriptors the verdict is right, or their lack is named",
  async (limit) => {
    for (const [hook, verdict] of [
      ["sound.sh", 0],
      ["deaf.sh", 1],
    ]) {
      const { exitCode, stderr } = await statusOf(`ulimit -n ${limit}; exec PROBE`, hook);
      if (exitCode === 2) expect(stderr).toMatch(/EMFILE|too many open files/i);
      else expect(exitCode).toBe(verdict);
    }
  },
);

test("128 descriptors are enough for a verdict", async () => {
  expect(await verdicts("ulimit -n 128; exec PROBE")).toEqual([0, 1]);
});

test("a report that cannot be written is no verdict", async () => {
  expect(await verdicts("exec PROBE >/dev/full")).toEqual([2, 2]);
});

test("a missing TMPDIR is named", async () => {
  expect(await statusOf("TMPDIR=/no/such PROBE", "sound.sh")).toEqual({
    exitCode: 2,
    stderr: expect.stringContaining("/no/such"),
  });
});

describe.skipIf(skipUnless(hasNamespaces, "mount namespaces do not work"))("in a mount namespace", () => {
  test("a full TMPDIR is no verdict", async () => {
    const folder = folderWith();
    const fill = `mount -t tmpfs -o size=4k none ${folder}; head -c 4096 /dev/zero >${folder}/full`;
    const result = await statusOf(`${fill}; TMPDIR=${folder} PROBE`, "sound.sh", ["unshare", "-rm"]);
    expect(result).toEqual({ exitCode: 2, stderr: expect.stringContaining("no space left") });
  });

  test.skipIf(lacks("busybox", "dash")).each(["dash", "busybox", "bash"])(
    "/bin/sh may be %s",
    async (shell) => {
      // Only a link can be swapped for another program without changing the one that it points to.
      const bin = folderWith();
      symlinkSync(which(shell), `${bin}/sh`);
      const line = `mount --bind ${which(shell)} /bin/sh && HOOKPROOF_TOOLS_PATH=${bin} PROBE`;
      expect(await verdicts(line, ["unshare", "-rm"])).toEqual([0, 1]);
    },
  );

  test("without setsid, as on macOS, a hook may still end its group", async () => {
    const line = `mount --bind /dev/null ${which("setsid")} && PROBE`;
    expect(await verdicts(line, ["unshare", "-rm"])).toEqual([0, 1]);
    expect((await statusOf(line, "ends-group.sh", ["unshare", "-rm"])).exitCode).toBe(0);
  });
});

test("a user other than root gets the right verdicts, and a locked folder is removed", async () => {
  const asOther =
    process.getuid() === 0 ? ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] : [];
  expect(await verdicts("exec PROBE", asOther)).toEqual([0, 1]);
  const line = 'export TMPDIR=$(mktemp -d -p /tmp); PROBE && rmdir "$TMPDIR"';
  expect((await statusOf(line, "locks.sh", asOther)).exitCode).toBe(0);
});

test("hostile text in a path stays text, in the report and in the line that reproduces it", async () => {
  const name = 'it\'s "a" $(touch pwned) ${HOME} `touch pwned`\nnaïve 100%';
  const cwd = folderWith({ [`${name}/hook`]: "#!/bin/sh\nexit 0\n" });
  const { stdout } = await runProbe(["--checks", "drain", "--env", `TEXT=${name}`, `./${name}/hook`, name], {
    cwd,
  });
  const [, line] = /^ {2}rerun: +probe (.*)$/m.exec(stdout);
  const again = await execa(
    "bash",
    ["-c", `"$0" "$1" --format json ${line}; ls >&2`, process.execPath, command],
    { cwd },
  );
  const [{ reproduce }] = JSON.parse(again.stdout).hooks[0].findings;
  const { stderr } = await execa("sh", ["-c", `${reproduce}; ls >&2`], { cwd });
  expect([again.stderr, stderr]).toEqual([name, `writer exited 141\n${name}`]);
});
