// For generated configs, `probe run` says which hooks run and whether the tool does, and the real agent agrees.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { AGENTS } from "../../conformance/agents.mjs";
import { callerNamed } from "../../src/callers/index.js";
import { folderWith } from "../helpers/files.js";
import { projectsFor } from "./combinations.js";
import { DIALECTS } from "./dialects.js";
import { observed, predicted } from "./outcomes.js";
import { lacksAgents, NEWEST } from "./support.js";

/** The old Codex gets one project of each size. */
const RUNS = [
  ...NEWEST.map((id) => [id, projectsFor(AGENTS[id].caller)]),
  ["codex-0.145", sampleOf(projectsFor("codex"))],
];

/** That Codex has neither `async` nor `onFailure`. */
function sampleOf(projects) {
  const isOld = ({ hooks }) => hooks.every(({ keys }) => !keys.async && !keys.onFailure);
  const [shared] = projects;
  const small = projects.find(({ combinations, sound }) => combinations.length === 2 && !sound);
  return [{ ...shared, combinations: shared.combinations.filter(isOld).slice(0, 8) }, small];
}

describe.skipIf(lacksAgents()).each(RUNS)("%s", (id, projects) => {
  const seen = [];

  test.each(projects.map((project) => [project.combinations[0].name, project]))(
    "does as predicted in the project of %s",
    async (_, project) => {
      const folder = folderWith();
      const outcomes = await observed(id, folder, project);
      seen.push(...outcomes);
      for (const [index, combination] of project.combinations.entries()) {
        const prediction = await predicted(id, folder, combination);
        expect.soft(prediction, JSON.stringify(combination)).toEqual(outcomes[index]);
        if (project.sound?.includes(combination.name))
          expect.soft(outcomes[index].hooksRan, combination.name).toEqual([true]);
      }
    },
  );

  test("was seen to run hooks and tools, and not to", () => {
    expect(seen.flatMap(({ hooksRan }) => hooksRan)).toEqual(expect.arrayContaining([true, false]));
    expect(seen.map(({ tool }) => tool)).toEqual(expect.arrayContaining(["ran", "refused"]));
  });
});

test.each(Object.keys(DIALECTS))(
  "%s gets at least 100 different combinations, as many as the docs say",
  (caller) => {
    const combinations = projectsFor(caller).flatMap((project) => project.combinations);
    const kinds = combinations.map(({ hooks }) => JSON.stringify(hooks).replace(/case-\d+/g, ""));
    expect(new Set(kinds).size).toBeGreaterThanOrEqual(100);
    const row = new RegExp(`^\\| ${callerNamed(caller).title} [\\d.]+ \\| ${combinations.length} \\|`, "m");
    expect(readFileSync("docs/performance.md", "utf8")).toMatch(row);
  },
);
