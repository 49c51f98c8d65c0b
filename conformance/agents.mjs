import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { product } from "./product.mjs";

const place = fileURLToPath(new URL("node_modules", import.meta.url));
/** A sandbox cannot follow a link to a shared install. */
export const modules = existsSync(place) ? realpathSync(place) : place;
const platform = `${process.platform}-${process.arch}`;
const events = { prompt: "UserPromptSubmit", tool: "PreToolUse" };
const settingsAt = (path) => (hooks) => ({ [path]: JSON.stringify({ hooks }) });

/** Makes one reply of several. Each has `start` events before those of its call, and `end` after them. */
const joined = (start, end) => (replies) => [
  ...replies[0].slice(0, start),
  ...replies.flatMap((reply, index) =>
    reply
      .slice(start, -end)
      .map((event) =>
        JSON.parse(JSON.stringify(event).replace(/"index":0(?!,"delta":\{"role")/, `"index":${index}`)),
      ),
  ),
  ...replies[0].slice(-end),
];

/** Beside hookproof's own recipe: two events for the tests, a file in the home for hooks in groups, and several calls in a turn. */
const CALLERS = {
  codex: {
    offline: product.codexOffline,
    events,
    hooksFile: settingsAt(".codex/hooks.json"),
    inOneTurn: joined(0, 1),
  },
  claude: {
    offline: product.claudeOffline,
    events,
    hooksFile: settingsAt(".claude/settings.json"),
    inOneTurn: joined(1, 2),
  },
  gemini: {
    offline: product.geminiOffline,
    events: { prompt: "BeforeAgent", tool: "BeforeTool" },
    hooksFile: settingsAt(".gemini/settings.json"),
    inOneTurn(replies) {
      const candidates = replies.map(([reply]) => reply.candidates[0]);
      const parts = candidates.flatMap(({ content }) => content.parts);
      return [{ candidates: [{ ...candidates[0], content: { role: "model", parts } }] }];
    },
  },
  copilot: {
    offline: product.copilotOffline,
    events: { prompt: "userPromptSubmitted", tool: "preToolUse" },
    inOneTurn: joined(0, 2),
    hooksFile(hooks) {
      const flat = Object.entries(hooks).map(([event, groups]) => [
        event,
        groups.flatMap((one) => one.hooks),
      ]);
      return { ".copilot/hooks/hooks.json": JSON.stringify({ version: 1, hooks: Object.fromEntries(flat) }) };
    },
  },
};

/** The pinned agents. `caller` names the profile that each is held against. */
export const AGENTS = {
  "codex-0.145": agent("codex", "codex-0.145", "codex-0.145/bin/codex.js"),
  "codex-0.154": agent("codex", "codex-0.154", "codex-0.154/bin/codex.js"),
  "codex-current": agent("codex", "codex-current", "codex-current/bin/codex.js"),
  // Its install script, which is not run, only copies this file.
  claude: agent("claude", "@anthropic-ai/claude-code", `@anthropic-ai/claude-code-${platform}/claude`),
  // Optimising its WebAssembly would take a quarter of a run.
  gemini: agent("gemini", "@google/gemini-cli", "@google/gemini-cli/bundle/gemini.js", ["--liftoff-only"]),
  copilot: agent("copilot", "@github/copilot", `@github/copilot-${platform}/copilot`),
};

function agent(caller, name, file, nodeFlags = []) {
  const install = pinned(name, file);
  return { ...CALLERS[caller], caller, ...install, argv: install.argv.toSpliced(1, 0, ...nodeFlags) };
}

/** `file` is the package's program, from node_modules. */
export function pinned(name, file, node = process.execPath) {
  const manifest = join(modules, name, "package.json");
  const installed = existsSync(manifest);
  const version = installed ? JSON.parse(readFileSync(manifest, "utf8")).version : undefined;
  const program = join(modules, file);
  return { installed, version, program, argv: file.endsWith(".js") ? [node, program] : [program] };
}
