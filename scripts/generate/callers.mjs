// Nix cannot read TypeScript, so it gets what it needs of each caller's description as JSON.
import { load, NOTICE } from "./load.mjs";

function forNix({ events, configs, offline, shell }) {
  const { project, home, managed, dialect, plugins, frontMatter = {}, homeManager } = configs;
  const files = home.files.filter((file) => !file.includes("*"));
  const patterns = home.files.filter((file) => file.includes("*"));
  const switches = (dialect.disabledUnder ?? []).filter((key) => key !== "hooks");
  return {
    fileName: files.find((file) => file.endsWith(".json")),
    home: {
      folder: home.folder,
      movedBy: home.movedBy,
      files,
      // Only a build can look into these.
      folders: [...patterns.map((pattern) => pattern.split("/")[0]), ...Object.keys(frontMatter)].concat(
        plugins?.installedIn ?? [],
      ),
    },
    managed,
    // The files and folders by which a scan finds hooks in a project.
    inProject: [
      ...project.flatMap(({ folder, files }) => files.map((file) => `${folder}/${file.split("/")[0]}`)),
      ...[plugins?.manifest, plugins?.marketplace].filter(Boolean),
    ].filter((path, index, all) => all.indexOf(path) === index),
    approvalsIn: configs.approval?.file,
    shell: shell === "sh" ? "sh" : "bash",
    programKey: dialect.programKey,
    replacedVariables: dialect.replacedVariables ?? [],
    runsOffline: offline !== undefined,
    events: events.join(" "),
    contextKeys: dialect.envFiles ? ["env", ...switches] : switches,
    loneHandlers: dialect.loneHandlers ?? [],
    namedSets: dialect.namedSets,
    homeManager,
  };
}

export async function callers() {
  const { AGENTS, COMMAND_KEYS } = await load("src/callers/index.ts");
  const { CALLER_NAMES } = await load("src/model/names.generated.ts");
  const { GIT_HOOK_NAMES, PRE_COMMIT_CONFIG } = await load("src/callers/git/hooks.ts");
  const { LEFTHOOK_CONFIGS, LEFTHOOK_SCRIPT_FOLDERS } = await load("src/callers/git/hooks.ts");
  const facts = {
    notice: NOTICE,
    names: CALLER_NAMES,
    variables: AGENTS.flatMap(({ configs }) => configs.home.movedBy?.variable ?? []),
    commandKeys: COMMAND_KEYS,
    gitHooks: GIT_HOOK_NAMES,
    // Beside each agent's own.
    inProject: [
      "hookproof.json",
      "hookproof-baseline.json",
      "hooks/hooks.json",
      ".githooks",
      ".husky",
      PRE_COMMIT_CONFIG,
      ...LEFTHOOK_SCRIPT_FOLDERS.map(({ folder }) => folder),
      ...Object.values(LEFTHOOK_CONFIGS).flat(),
    ],
    agents: Object.fromEntries(AGENTS.map((agent) => [agent.name, forNix(agent)])),
  };
  return { "nix/internal/callers.generated.json": `${JSON.stringify(facts, null, 2)}\n` };
}
