import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { buildEach, lacksNix, nixPath, readDerivation, source } from "../helpers/nix.js";

test.skipIf(lacksNix).each(["docs/nix.md", "docs/nix-reference.md"])(
  "the examples of %s build",
  async (page) => {
    const examples = [...readFileSync(page, "utf8").matchAll(/^```nix\n(.*?)^```/gms)].map(([, code]) =>
      code.replace(/\.\/([\w.-]+)/g, (_, file) => nixPath(`${source}/examples/dotfiles/${file}`)),
    );
    expect(examples).not.toEqual([]);
    const built = await buildEach(
      `{ ${examples.map((code, index) => `example${index} = ${code};`).join("\n")} }`,
    );
    for (const example of Object.values(built)) expect(example.built, example.wholeLog).toBe(true);
  },
);

test.skipIf(lacksNix)("the home of docs/home-manager.md builds", async () => {
  const [, code] = [...readFileSync("docs/home-manager.md", "utf8").matchAll(/^```nix\n(.*?)^```/gms)].at(-1);
  const { home } = await buildEach(`{ home = homeWith "home" ${code}; }`);
  expect(home.built, home.wholeLog).toBe(true);
  expect(readDerivation(home.drvPath).env.checks).toContain("-settings.json");
});
