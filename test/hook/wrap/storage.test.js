import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith } from "../../helpers/files.js";
import {
  after,
  digest,
  drained,
  hookWith,
  lacksMounts,
  nonBlocking,
  noWritableFolder,
  payload,
  send,
  start,
  withMounts,
} from "./support.js";

const event = payload(300_000);

describe("the spool", () => {
  test.each([null, 10])("is private and has no name (cap %s)", async (cap) => {
    const TMPDIR = folderWith();
    const hook = hookWith('stat -Lc "%a %h" /dev/stdin; readlink /dev/fd/0; ls -A "$TMPDIR"', { cap });
    const { stdout } = await send([...after("umask 0"), hook], event, { env: { TMPDIR } });
    expect(stdout).toMatch(new RegExp(`^600 0\n${TMPDIR}/\\S+ \\(deleted\\)\n$`));
  });

  test("has lost its name while the event is still coming", async () => {
    const TMPDIR = folderWith();
    const { child, done } = start([hookWith(":", { cap: 10 })], { TMPDIR });
    await new Promise((resolve) => child.stdin.write(payload(2_000_000), resolve));
    expect(readdirSync(TMPDIR)).toEqual([]);
    child.stdin.end();
    await done;
  });

  test.skipIf(lacksMounts)("gets no byte if its name cannot be removed", async () => {
    const TMPDIR = folderWith();
    const brokenRm = withMounts("mount -t tmpfs none /var/tmp; mount -t tmpfs none /dev/shm");
    const hook = hookWith("cat");
    const folder = folderWith({ hook: readFileSync(hook, "utf8").replaceAll("exec rm ", "exec false ") });
    const scratchTmp = after(`exec 3<${folder}/hook; cat <&3 >/var/tmp/hook; chmod +x /var/tmp/hook
      mount --bind ${TMPDIR} /tmp; exec 3<&-`);
    const result = await send([...brokenRm, ...scratchTmp, "/var/tmp/hook"], "secret", { over: "socket" });
    expect(result.stdout).toBe("secret");
    expect(new Set(readdirSync(TMPDIR).map((name) => readFileSync(join(TMPDIR, name), "utf8")))).toEqual(
      new Set([""]),
    );
  });

  test.each(["/missing", "/proc", ""])("moves to another folder if TMPDIR is '%s'", async (TMPDIR) => {
    const result = await send([hookWith("[[ -f /dev/stdin ]] && cat")], event, { env: { TMPDIR } });
    expect(digest(result.bytes)).toBe(digest(event));
    expect(result.stderr).toBe("");
  });

  test("is used under job control", async () => {
    const result = await send(["env", "SHELLOPTS=monitor", hookWith("[[ -f /dev/stdin ]] && cat")], "event");
    expect(result).toMatchObject({ stdout: "event", ...drained });
  });

  test.skipIf(lacksMounts)("works without /proc", async () => {
    const noProc = withMounts("mount -t tmpfs none /proc; umask 027");
    const result = await send([...noProc, hookWith("umask; cat", { cap: 2 })], "event");
    expect(result).toMatchObject({ stdout: "0027\nev", stderr: "", ...drained });
  });
});

describe("something that takes the spool's name first", () => {
  // A DEBUG trap acts at the worst moment: after the name was found free, and before it is opened.
  const plant = (command, name) => `set -T; trap '
    if [[ $BASH_COMMAND == hookproof_fill* && $file == "$TMPDIR"/* && ! -e $TMPDIR/planted ]]; then
      : >"$TMPDIR/planted"; ${command} "$file${name}"; trap - DEBUG; set +T
    fi' DEBUG`;

  test.each([
    ["a link to a file", 'ln -s "$TMPDIR/victim"', ""],
    ["a dangling link", 'ln -s "$TMPDIR/created"', ""],
    ["a link to a device", "ln -s /dev/null", ""],
    ["a link to a device, for the capped copy", "ln -s /dev/null", ".cap"],
  ])("is not written through: %s", async (_, command, name) => {
    const TMPDIR = folderWith({ victim: "untouched", "plant.sh": plant(command, name) });
    const env = { TMPDIR, BASH_ENV: join(TMPDIR, "plant.sh") };
    expect((await send([hookWith("cat", { cap: 6 })], "secrets", { env })).stdout).toBe("secret");
    expect(readFileSync(join(TMPDIR, "victim"), "utf8")).toBe("untouched");
    expect(readdirSync(TMPDIR).filter((file) => !file.startsWith("hookproof."))).toEqual([
      "plant.sh",
      "planted",
      "victim",
    ]);
  });
});

describe("a disk that fills", () => {
  const refused = {
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/^hookproof: the hook did not run.*\n$/),
  };
  const smallDisk = withMounts("mount -t tmpfs -o size=400k none /var/tmp; export TMPDIR=/var/tmp");

  test.skipIf(lacksMounts).each([
    ["while the cap is applied", 300_000],
    ["beyond the cap", 2_000_000],
  ])("%s loses nothing", async (_, size) => {
    const result = await send([...smallDisk, hookWith("cat", { cap: 250_000 })], payload(size));
    expect(digest(result.bytes)).toBe(digest(payload(size).subarray(0, 250_000)));
    expect(result).toMatchObject({ status: 0, stderr: "", ...drained });
  });

  test.skipIf(lacksMounts).each([null, 500_000])(
    "midway drains, says so and skips the body (cap %s)",
    async (cap) => {
      const result = await send([...smallDisk, hookWith("echo ran", { cap })], payload(2_000_000));
      expect(result).toMatchObject({ ...refused, ...drained });
    },
  );

  test.skipIf(lacksMounts)("still has the idle deadline", async () => {
    const { child, done } = start([...smallDisk, hookWith("echo ran", { idleSeconds: 0.2 })]);
    child.stdin.write(payload(600_000));
    expect(await done).toMatchObject(refused);
  });
});

describe.skipIf(lacksMounts)("with no writable folder", () => {
  const streamed = (body, options) => [...noWritableFolder, hookWith(body, options)];

  test.each([
    ["pipe", null],
    ["socket", null],
    ["file", null],
    ["pipe", 0],
    ["pipe", 100_000],
    ["socket", 400_000],
  ])("the event is streamed from a %s (cap %s)", async (over, cap) => {
    const result = await send(streamed("[[ -p /dev/stdin ]] && cat /dev/stdin", { cap }), event, { over });
    expect(digest(result.bytes)).toBe(digest(event.subarray(0, cap ?? undefined)));
    expect(result).toMatchObject({ status: 0, stderr: "", ...(over === "pipe" && drained) });
  });

  test.each([
    ["exit 7", 7],
    ["exec <&-; trap 'exit 3' EXIT", 3],
    ["exec head -c 5", 0],
  ])("nothing is left unread after: %s", async (body, status) => {
    expect(await send(streamed(body), payload(1_000_000))).toMatchObject({ status, stderr: "", ...drained });
  });

  test("a non-blocking stdin is streamed whole", async () => {
    const result = await send([...nonBlocking, ...streamed("cat")], event);
    expect(digest(result.bytes)).toBe(digest(event));
  });

  test("a caller that keeps stdin open does not hold up the exit", async () => {
    expect(await start(streamed("exit 4", { idleSeconds: 0.2 })).done).toMatchObject({ status: 4 });
  });
});
