import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import Ajv from "ajv";
import { beforeAll, describe, expect, test } from "vitest";
import { lacksNix, nixPath, source } from "../../helpers/nix.js";
import { auditWithNix, nixFile, runAudit, statuses } from "./support.js";

const isValid = new Ajv().compile(JSON.parse(readFileSync("schemas/audit-report.schema.json", "utf8")));

describe.skipIf(lacksNix)("an audit of real derivations", () => {
  let report;
  let cases;
  beforeAll(async () => {
    const helpers = `import ${nixPath(`${source}/test/nix/helpers.nix`)}`;
    const file = nixFile(`import ${nixPath(resolve("test/nix/audit/cases.nix"))} (${helpers})`);
    report = await auditWithNix([], {
      file,
      require: ["hookStdinCheck", "extra", "shellChecked", "configCheck"],
    });
    cases = Object.fromEntries(report.targets.map((target) => [target.target, target]));
  });
  const proofOf = (key, name) => cases[key].proofs.find((proof) => proof.name === name);

  test("two passthru.tests are evaluation-only, and inputs after promoteTests", () => {
    expect(statuses(cases.tested)).toEqual({ help: "evaluation-only", version: "evaluation-only" });
    expect(statuses(cases.promoted)).toEqual({ help: "input", version: "input" });
  });

  test("a hook has its checks as inputs, and a waived finding shows", () => {
    expect(cases.guard.hook).toBe("proven");
    expect(statuses(cases.guard)).toMatchObject({ hookStdinCheck: "input", stdinDrained: "input" });
    expect(proofOf("guard", "hookCheck")).toMatchObject({
      status: "input",
      detail: "contract check of bin/guard as claude Stop, ignoring hang",
    });
  });

  test.each([
    ...["hook", "wrapped", "twice", "byPath", "oneFile", "commented"].map((key) => [key, "hookStdinCheck"]),
    ...["ofSibling", "ofPackage", "ofSource", "ofSecondOutput"].map((key) => [key, "hookStdinCheck"]),
    ...["twice", "splitProof", "structuredProof", "farProof"].map((key) => [key, "extra"]),
  ])("%s meets %s", (key, name) => {
    expect(proofOf(key, name).status).toBe("input");
    expect(cases[key].unmet).not.toContain(name);
  });

  test.each([
    ["waived", "waived", "needs a GPU"],
    ["passthruOnly", "evaluation-only", "the build does not run it"],
    ["plainString", "invalid", "only text"],
    ["noContext", "invalid", "only text"],
    ["noAttribute", "invalid", "no such attribute"],
    ["unrelated", "invalid", "hello is not one of hookproof's checks"],
    ["wrongKind", "invalid", "not a drain check"],
    ["otherHook", "invalid", "other-unproven/bin/other"],
    ["otherFile", "invalid", "hook-unproven/bin/helper"],
    ["outOfPackage", "invalid", "checks another file"],
    ["fakeCheck", "invalid", "another builder"],
    ["otherProgram", "invalid", "another builder"],
    ["movedCheck", "invalid", "checks another file"],
    ["fakeCopy", "unverified", "another builder"],
    ["byHand", "unverified", "not made by withProofs"],
    ["structuredByHand", "unverified", "not made by withProofs"],
  ])("%s does not meet hookStdinCheck", (key, status, detail) => {
    expect(proofOf(key, "hookStdinCheck")).toMatchObject({ status, detail: expect.stringContaining(detail) });
    expect(cases[key].unmet).toContain("hookStdinCheck");
  });

  test.each([
    ["unrelatedExtra", "unverified"],
    ["otherBuild", "invalid"],
  ])("%s does not meet a name of the user's own", (key, status) => {
    expect(proofOf(key, "extra").status).toBe(status);
    expect(cases[key].unmet).toContain("extra");
  });

  test("a script that is no hook has its two proofs", () => {
    expect(statuses(cases.strict)).toEqual({ shellChecked: "input", commandsResolved: "input" });
    expect(cases.strict.hook).toBeUndefined();
    expect(proofOf("excluding", "shellChecked").detail).toContain("ignoring SC2086");
  });

  test.each(["otherScript", "swappedProof", "anyUser"])("%s does not meet shellChecked", (key) => {
    expect(proofOf(key, "shellChecked").status).toBe("invalid");
    expect(cases[key].unmet).toContain("shellChecked");
  });

  test.each([
    ["config", "proven", ["input", "input"]],
    ["jsonConfig", "proven", ["input"]],
    ["tomlConfig", "proven", ["input"]],
    ["gitConfig", "proven", ["input"]],
    ["generatedConfig", "proven", ["input"]],
    ["waivedConfig", "waived", ["input", "waived"]],
    ["otherGenerated", "unproven", ["invalid"]],
    ["halfConfig", "unproven", ["input"]],
    ["oneForAll", "unproven", ["input", "invalid"]],
    ["otherPart", "unproven", ["invalid"]],
    ["otherCaller", "unproven", ["invalid"]],
    ["uncheckedConfig", "unproven", []],
  ])("%s is %s", (key, standing, proofs) => {
    expect([cases[key].config, Object.values(statuses(cases[key]))]).toEqual([standing, proofs]);
    expect(cases[key].unmet.includes("configCheck")).toBe(standing !== "proven");
  });

  test("an ordinary attribute of a derivation is no proof", async () => {
    const require = ["builder", "out", "PATH", "hookproof", "constructor"];
    const { targets } = await auditWithNix([cases.hook.drvPath], { require });
    expect(targets[0].unmet).toEqual(require);
  });

  const closureOf = (key, require) => auditWithNix([cases[key].drvPath], { recursive: true, require });
  const standings = ({ targets }) => targets[0].closure.members.map(({ name, hook }) => `${name} ${hook}`);

  test("a closure of proven hooks passes, though its tests and copies use the unproven ones", async () => {
    const home = await closureOf("goodHome", ["stdinDrained"]);
    expect(standings(home)).toEqual(["hook proven", "hook proven", "other proven"]);
    expect(home.ok).toBe(true);
  });

  test("a closure's hooks with no proof are listed, however deep", async () => {
    const home = await closureOf("badHome", ["stdinDrained"]);
    expect(standings(home)).toEqual([
      "hook-unproven unproven",
      "other proven",
      "other-unproven unproven",
      "waived waived",
    ]);
    expect(home.targets[0].closure.members[0].usedBy).toMatch(/-link-0\.drv$/);
    expect(home.ok).toBe(false);
    expect([isValid(home), isValid(report)]).toEqual([true, true]);
    expect(isValid({ ...home, targets: [{ ...home.targets[0], hook: "maybe" }] })).toBe(false);
  });

  test("a closure's configs answer for the hooks that they register", async () => {
    expect((await closureOf("configHome", ["stdinDrained", "configCheck"])).ok).toBe(true);
    expect((await closureOf("waivedConfigHome", ["stdinDrained"])).ok).toBe(false);
    expect((await closureOf("goodHome", ["configCheck"])).ok).toBe(false);
  });

  test("a closure with no hook does not pass for want of cases", async () => {
    expect((await closureOf("tested", ["stdinDrained"])).ok).toBe(false);
  });

  test("the command exits 1 for an unmet requirement alone", async () => {
    const [met, unmet, listing] = await Promise.all([
      runAudit([cases.hook.drvPath, "--require", "stdinDrained", "--require=hookStdinCheck"]),
      runAudit(["--require", "hookCheck", "--require", "stdinDrained", cases.waived.drvPath]),
      runAudit(["--recursive", cases.badHome.drvPath]),
    ]);
    expect([met.exitCode, unmet.exitCode, listing.exitCode]).toEqual([0, 1, 0]);
    expect(met.stdout).toMatch(/^ {2}stdinDrained +build input +drain check of bin\/hook$/m);
    expect(unmet.stdout).toContain("FAIL waived has no proof called hookCheck");
    expect(unmet.stdout).toContain("FAIL stdinDrained of waived is waived");
    expect(listing.stdout).toContain("4 hooks: 1 proven, 1 waived, 2 with no proof");
    expect(listing.stdout).toContain("no proof: hook-unproven, used by link-0");
  });
});
