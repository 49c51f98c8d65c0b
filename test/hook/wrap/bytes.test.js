import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { lacks } from "../../helpers/tools.js";
import { after, digest, drained, hookWith, isBash3, nonBlocking, payload, send, start } from "./support.js";

const awkward = fc.uint8Array({ maxLength: 6, max: 13 });
const events = fc
  .tuple(awkward, fc.oneof(fc.nat(40), fc.nat(300_000)), fc.constantFrom("", "\n", "\n\n", "\0", "\0\n"))
  .map(([first, size, last]) => Buffer.concat([first, payload(size), Buffer.from(last)]));

describe.each(["pipe", "socket", "file"])("on a %s", (over) => {
  const options = { seed: 141, numRuns: 20 };

  test("the body gets the same bytes", async () => {
    const hook = hookWith("cat");
    const holds = async (event) => {
      const result = await send([hook], event, { over });
      expect(digest(result.bytes)).toBe(digest(event));
      expect(result).toMatchObject({ status: 0, stderr: "" });
    };
    await fc.assert(fc.asyncProperty(events, holds), { ...options, examples: [[Buffer.alloc(0)]] });
  });

  test("with a cap, it gets the first bytes", async () => {
    const holds = async (event, cap) => {
      const result = await send([hookWith("cat", { cap })], event, { over });
      expect(digest(result.bytes)).toBe(digest(event.subarray(0, cap)));
      expect(result).toMatchObject({ status: 0, stderr: "", ...(over === "pipe" && drained) });
    };
    const examples = [0, 9, 10, 11].map((cap) => [payload(10), cap]);
    const caps = fc.oneof(fc.nat(40), fc.nat(300_000));
    await fc.assert(fc.asyncProperty(events, caps, holds), { ...options, examples });
  });

  test("the body can open /dev/stdin", async () => {
    expect((await send([hookWith("cat /dev/stdin")], "event\n", { over })).stdout).toBe("event\n");
  });
});

describe("the writer", () => {
  test("is cut off by a body without the prologue", async () => {
    expect((await send(["/bin/true"], payload(300_000))).unread).toBe(300_000);
  });

  test.each([null, 10])("finishes before a body that exits at once (cap %s)", async (cap) => {
    expect(await send([hookWith("exit 0", { cap })], payload(2_000_000))).toMatchObject(drained);
  });

  test("is not blocked by a body that prints first", async () => {
    const caller = `mkfifo "$0.out"; exec 3<>"$0.out"
      { head -c 2000000 /dev/zero; exec >&-; head -c 2000000 <&3 | wc -c >&2; } | "$0" >&3`;
    const hook = hookWith("head -c 2000000 /dev/zero; cat >/dev/null");
    const { stderr } = await start(["bash", "--norc", "-c", caller, hook]).done;
    expect(stderr.trim()).toBe("2000000");
  });
});

test("memory does not grow with the event", async () => {
  const limited = after("ulimit -v 30000");
  const { stdout } = await send([...limited, hookWith("wc -c")], Buffer.alloc(40_000_000, "x"));
  expect(stdout.trim()).toBe("40000000");
});

describe("odd kinds of stdin", () => {
  test.skipIf(lacks("script"))("a terminal is left alone", async () => {
    const hook = hookWith("[[ -t 0 ]] && echo still a terminal", { idleSeconds: null });
    const { stdout } = await start(["script", "-qec", hook, "/dev/null"]).done;
    expect(stdout).toContain("still a terminal");
  });

  test.each(["<&-", "0>/dev/null"])("%s reads as empty", async (redirection) => {
    const result = await start([...after(`exec ${redirection}`), hookWith('echo "[$(cat)]"')]).done;
    expect(result).toMatchObject({ status: 0, stdout: "[]\n", stderr: "" });
  });

  test("one that cannot be read does not pass for an empty event", async () => {
    const result = await start([...after("exec </"), hookWith("echo ran")]).done;
    expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("did not run") });
  });

  test.each(["pipe", "socket"])("a non-blocking %s is read to its end", async (over) => {
    const pipe = over === "pipe" ? ["/bin/sh", "-c", 'cat | "$@"', "sh"] : [];
    const { child, done } = start([...pipe, ...nonBlocking, hookWith("cat")]);
    const event = payload(300_000);
    for (let sent = 0; sent < event.length; sent += 100_000) {
      await sleep(100);
      child.stdin.write(event.subarray(sent, sent + 100_000));
    }
    child.stdin.end();
    const result = await done;
    expect(digest(result.bytes)).toBe(digest(event));
    expect(result).toMatchObject({ status: 0, stderr: "" });
  });
});

describe("a caller that keeps stdin open", () => {
  const oneLine = /^hookproof: stdin is still open after 0.2 s of silence[^\n]*\n$/;

  test.concurrent("execFile finishes", async () => {
    const result = await promisify(execFile)(hookWith("cat; echo ran", { idleSeconds: 0.2 }));
    expect(result).toEqual({ stdout: "ran\n", stderr: expect.stringMatching(oneLine) });
  });

  test.concurrent.each([
    ["blocking", [], null, "a\0b\n"],
    ["capped", [], 3, "a\0b"],
    ["non-blocking", nonBlocking, null, "a\0b\n"],
  ])("the body gets what came (%s)", async (_, launcher, cap, stdout) => {
    const { child, done } = start([...launcher, hookWith("cat", { cap, idleSeconds: 0.2 })]);
    child.stdin.write("a\0b\n");
    expect(await done).toMatchObject({ status: 0, stdout, stderr: expect.stringMatching(oneLine) });
  });

  test.concurrent("a slow but steady writer is not cut off", async () => {
    const { child, done } = start([hookWith("wc -c", { idleSeconds: 2 })]);
    const count = isBash3 ? 45 : 28;
    for (let sent = 0; sent < count; sent++) {
      child.stdin.write("\0");
      await sleep(100);
    }
    child.stdin.end();
    expect(await done).toMatchObject({ stdout: `${count}\n`, stderr: "" });
  });

  test.concurrent("null waits for longer than the default would", async () => {
    const { child, done } = start([hookWith("cat", { idleSeconds: null })]);
    await sleep(6000);
    child.stdin.end("late");
    expect(await done).toMatchObject({ stdout: "late", stderr: "" });
  });
});
