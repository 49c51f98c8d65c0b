import { expect, test } from "vitest";
import "../src/vitest.js";
import { shHook } from "./helpers/files.js";

const options = { checks: "drain", sizes: ["300K"] };

test("toPassProbe passes a sound hook, and fails a broken one with the report", async () => {
  await expect(shHook("cat >/dev/null")).toPassProbe(options);
  await expect({ shell: "exit 0" }).not.toPassProbe(options);
  await expect(expect(shHook("exit 0")).toPassProbe(options)).rejects.toThrow("writer exited 141");
});

test("a misspelt option is an error, even under .not", async () => {
  await expect(expect(shHook("exit 0")).not.toPassProbe({ expects: "deny" })).rejects.toThrow('"expects"');
});
