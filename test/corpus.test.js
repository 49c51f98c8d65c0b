import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { Ajv } from "ajv";
import { describe, expect, test } from "vitest";
import schema from "../schemas/report.schema.json" with { type: "json" };
import { runProbeJson } from "./helpers/cli.js";
import { lacks } from "./helpers/tools.js";

// The expected codes are model-labelled. "a|b" allows either, and "-" means none.
const corpus = resolve("test/corpus");
const rows = readFileSync(`${corpus}/expected.tsv`, "utf8")
  .trimEnd()
  .split("\n")
  .slice(1)
  .map((line) => line.split("\t"));
const validate = new Ajv().compile(schema);

describe.skipIf(lacks("bash", "jq", "python3"))("the corpus", () => {
  test.each(rows)("%s: %s %s gives %s", async (group, hook, flags, expected) => {
    const args = [...(group === "drain" ? ["--checks", "drain"] : []), ...flags.split(" ").filter(Boolean)];
    const { exitCode, report } = await runProbeJson([...args, "--", `${corpus}/${hook}`], { cwd: corpus });
    const errors = report.hooks[0].findings.filter(({ severity }) => severity === "error");

    expect(validate(report), JSON.stringify(validate.errors)).toBe(true);
    expect(exitCode).toBe(expected === "-" ? 0 : 1);
    expect(errors.map(({ code }) => code).join() || "-").toBeOneOf(expected.split("|"));
  });
});
