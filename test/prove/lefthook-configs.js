// Projects, each with what lefthook 2.3.3 makes of `git commit -m wip` in it. The conformance tests hold them to that.

const GUARD = '#!/bin/sh\ngrep -q : "$1" || { echo "Name a type." >&2; exit 1; }\n';
const RUN = "./guard.sh {1}";
const hook = (settings, top = {}) => JSON.stringify({ ...top, "commit-msg": settings });
const job = (settings, top) => hook({ jobs: [{ name: "guard", ...settings }] }, top);
const main = (settings, top) => ({ "lefthook.yml": job(settings, top) });
const GUARDED = main({ run: RUN, tags: ["style"] });
const inGroup = (outer, inner) => main({ ...outer, name: "all", group: { jobs: [inner] } });
const local = (text) => ({ ...GUARDED, "lefthook-local.yml": text });
const ifSet = (test) => `${test} || exit 0; ${RUN}`;

export const CONFIGS = [
  ["a config in .config", "deny", { ".config/lefthook.yml": job({ run: RUN }) }],
  ["JSON with comments", "deny", { "lefthook.jsonc": `// Ours.\n${job({ run: RUN })}` }],
  ["a local config alone", "deny", { ".config/lefthook-local.json": job({ run: RUN }) }],
  ["a second main config", "allow", { ...main({ run: "true" }), ".lefthook.json": job({ run: RUN }) }],
  ["a local skip of a job", "allow", local(job({ skip: true }))],
  ["a local skip of a hook", "allow", local(hook({ skip: true }))],
  ["a local exclusion of a tag", "allow", local(hook({ exclude_tags: ["style"] }))],
  ["a local exclusion of a name", "allow", local(hook({ exclude_tags: ["guard"] }))],
  ["a local command in a job's place", "allow", local(job({ run: "true" }))],
  ["a local command around a job's", "deny", local(job({ run: "env {cmd}" }))],
  ["a local job of another name", "deny", local(job({ name: "other", run: "true" }))],
  [
    "a local skip of a command",
    "allow",
    {
      "lefthook.yml": hook({ commands: { guard: { run: RUN } } }),
      "lefthook-local.yml": hook({ commands: { guard: { skip: true } } }),
    },
  ],
  [
    "a local undoing of a skip",
    "deny",
    { ...main({ run: RUN, skip: true }), "lefthook-local.yml": job({ skip: false }) },
  ],
  [
    "a job that is extended in",
    "deny",
    { "lefthook.yml": "extends: [more.yml]", "more.yml": job({ run: RUN }) },
  ],
  [
    "a job that a pattern extends in",
    "deny",
    { "lefthook.yml": "extends: [apps/*/hooks-*.yml]", "apps/web/hooks-a.yml": job({ run: RUN }) },
  ],
  [
    "a job that is extended in twice over",
    "deny",
    {
      "lefthook.yml": "extends: [a/more.yml]",
      "a/more.yml": "extends: [most.yml]",
      "most.yml": job({ run: RUN }),
    },
  ],
  [
    "a skip that is extended in",
    "allow",
    { ...main({ run: RUN }, { extends: ["more.yml"] }), "more.yml": job({ skip: true }) },
  ],
  ["only: false", "allow", main({ run: RUN, only: false })],
  ["only: merge", "allow", main({ run: RUN, only: ["merge"] })],
  ["skip: merge", "deny", main({ run: RUN, skip: ["merge"] })],
  ["args", "deny", main({ run: "./guard.sh", args: "{1}" })],
  ["a group's skip", "allow", inGroup({ skip: true }, { run: RUN })],
  ["a group's root", "deny", { ...inGroup({ root: "web/" }, { run: "! test -f own" }), "web/own": "" }],
  ["a group's env", "deny", inGroup({ env: { STRICT: "1" } }, { run: ifSet('[ -n "$STRICT" ]') })],
  ["a variable in env", "deny", main({ env: { PATH: "$PWD:$PATH" }, run: "guard.sh {1}" })],
  ["the job's name", "deny", main({ run: "./{lefthook_job_name}.sh {1}" })],
  ["rc", "deny", { ...main({ run: ifSet('[ -n "$STRICT" ]') }, { rc: "./rc" }), rc: "export STRICT=1\n" }],
  ["a local script", "deny", { ...main({ script: "a.sh" }), ".lefthook-local/commit-msg/a.sh": GUARD }],
  ["a script in .config", "deny", { ...main({ script: "a.sh" }), ".config/lefthook/commit-msg/a.sh": GUARD }],
  [
    "a script with no run bit",
    "deny",
    { ...main({ script: "a.sh" }), ".lefthook/commit-msg/a.sh": `\n${GUARD}` },
  ],
  [
    "a script's args",
    "allow",
    { ...main({ script: "a.sh", args: "typed" }), ".lefthook/commit-msg/a.sh": GUARD, typed: "fix: it\n" },
  ],
].map(([name, decision, files]) => [name, decision, { "guard.sh": GUARD, ...files }]);

/** It fails every commit in these. */
export const BROKEN = [
  [
    "both `parallel` and `piped`",
    { "lefthook.yml": hook({ parallel: true, piped: true, jobs: [{ run: "true" }] }) },
  ],
  ["no `run`", { ...main({ run: "true" }), "lefthook-local.yml": job({ name: "gone", skip: true }) }],
  [
    "both `run` and `script`",
    { ...main({ run: "true", script: "a.sh" }), ".lefthook/commit-msg/a.sh": "#!/bin/sh\n" },
  ],
  ["web does not exist", main({ run: "true", root: "web/" })],
  ["0.2", main({ run: "sleep 30", timeout: "200ms" })],
];
