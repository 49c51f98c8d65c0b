import { execa } from "execa";
import { expect, test } from "vitest";
import { lacks } from "../helpers/tools.js";

test.skipIf(lacks("actionlint"))("actionlint passes the workflow", async () => {
  const { exitCode, all } = await execa("actionlint", [".github/workflows/tests.yml"], {
    reject: false,
    all: true,
  });
  expect([exitCode, all]).toEqual([0, ""]);
});
