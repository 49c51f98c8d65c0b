// Projects for the pre-commit framework. test/conformance/managers.test.js holds them against the real program.

export const CONFIG = ".pre-commit-config.yaml";

/** A config of local hooks, each on a line of its own from line 4. */
export function configOf(hooks, top = {}) {
  const lines = Object.entries(hooks).map(
    ([id, hook]) =>
      `  - ${JSON.stringify({ id, name: id, entry: `./say ${id}`, language: "system", ...hook })}\n`,
  );
  const rest = Object.entries(top).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  return ["repos:\n- repo: local\n  hooks:\n", ...lines, ...rest].join("");
}

/** pre-commit fails every commit in these. */
export const BROKEN = [
  ["its config has no `repos`", ""],
  ["`repos` must be a list", "repos:\n"],
  ["a repository has no `rev`", "repos: [{repo: ./theirs, hooks: []}]"],
  ["`repo: local` takes no `rev`", "repos: [{repo: local, rev: v1.0, hooks: []}]"],
  ["a hook has no `name`", configOf({ a: { name: undefined } })],
  ["`files` is no regular expression", configOf({ a: { files: "*.py" } })],
  ['`stages` cannot be "pre-comit" (did you mean pre-commit?)', configOf({ a: { stages: ["pre-comit"] } })],
  ['`language` cannot be "bash"', configOf({ a: { language: "bash" } })],
  ["`args` must be text", configOf({ a: { args: ["--max", 100] } })],
  ["`always_run` must be true or false", configOf({ a: { always_run: "true" } })],
  ["takes no `additional_dependencies`", configOf({ a: { additional_dependencies: ["x"] } })],
  ["leaves a quote open", configOf({ a: { entry: "echo it's" } })],
];

/** No commit gets it to run these, for the reason that is given. */
export const NEVER = [
  ["no file is of all its `types`", { types: ["python", "yaml"] }],
  ["`exclude` covers every file", { exclude: "vendor/|" }],
  ["`exclude` covers every file", { files: "^docs/.*\\.md$", exclude: "^docs/" }],
  ["no file that fits `files` is of its `types`", { files: "\\.(js|ts)$", types: ["python"] }],
  ["none starts with / or ./", { files: "^\\./src/" }],
  ["its only file is .git/COMMIT_EDITMSG", { types: ["python"], stages: ["commit-msg"] }],
  ["post-commit has no files", { stages: ["post-commit"] }],
];
