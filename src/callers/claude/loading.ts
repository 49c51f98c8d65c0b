// As measured on 2.1.358.
import { isJsonObject } from "../../support/json.js";
import { type EntryRules, flawsIn, lacking, misfitsIn, settingDrops } from "../flaws.js";
import {
  A_FLAG,
  A_LIST,
  A_POSITIVE,
  A_TEXT,
  AN_OBJECT,
  anyOf,
  type Drop,
  type Loaded,
  type Loading,
  libertyDrops,
  nullOr,
  type Wanted,
} from "../loading.js";

/** A fault under one of these costs the whole file. */
const GUARD_EVENTS = ["PreToolUse", "PermissionRequest", "PreSkillShellCommand"];

const HANDLER = {
  type: anyOf("command", "http", "mcp_tool", "prompt", "agent"),
  timeout: A_POSITIVE,
  if: A_TEXT,
  once: A_FLAG,
  statusMessage: A_TEXT,
};
const COMMAND = {
  command: A_TEXT,
  args: A_LIST,
  async: A_FLAG,
  shell: anyOf("bash", "powershell"),
  onFailure: anyOf("block", "continue"),
};

const ENTRIES: EntryRules = {
  list: nullOr(A_LIST),
  group: (group) => misfitsIn(group, { matcher: A_TEXT }),
  handler: (handler) => [
    ...lacking(handler, "type"),
    ...misfitsIn(handler, HANDLER),
    ...(handler.type === "command" ? [...lacking(handler, "command"), ...misfitsIn(handler, COMMAND)] : []),
  ],
};

/** Only the settings that were tried. It checks others too. */
const SETTINGS: Readonly<Record<string, Wanted>> = {
  alwaysThinkingEnabled: A_FLAG,
  apiKeyHelper: A_TEXT,
  attribution: ["an object", (value) => typeof value !== "string"],
  cleanupPeriodDays: ["a number", (value) => typeof value === "number"],
  disableAllHooks: A_FLAG,
  enableAllProjectMcpServers: A_FLAG,
  enabledPlugins: AN_OBJECT,
  env: AN_OBJECT,
  includeCoAuthoredBy: A_FLAG,
  model: A_TEXT,
  outputStyle: A_TEXT,
  permissions: AN_OBJECT,
  "permissions.additionalDirectories": A_LIST,
  "permissions.allow": A_LIST,
  "permissions.ask": A_LIST,
  "permissions.deny": A_LIST,
  sandbox: AN_OBJECT,
  statusLine: ['an object with a "type"', (value) => isJsonObject(value) && value.type !== undefined],
};

function strayGuards({ config }: Loaded): Drop[] {
  return ["PreToolUse", "PermissionRequest"]
    .filter((event) => Array.isArray(config[event]) && config[event].length > 0)
    .map((event) => ({ lost: [], at: [event], cause: `${event} is outside "hooks"` }));
}

export const claudeLoading: Loading = {
  dropsIn(file) {
    const flaws = flawsIn(file, ENTRIES);
    if (file.kind === "markdown") return flaws;
    const spread = flaws.map((flaw) =>
      GUARD_EVENTS.includes(flaw.event)
        ? { ...flaw, lost: [], cause: `under ${flaw.event}, ${flaw.cause}` }
        : flaw,
    );
    return [
      ...libertyDrops(file, ["a comment", "a trailing comma"]),
      ...(file.isPlugin ? [] : settingDrops(file, SETTINGS)),
      ...strayGuards(file),
      ...spread,
    ];
  },

  switchOf(layers) {
    // Only the local file can undo another's switch.
    const local = layers.find(({ place }) => place === ".claude/settings.local.json");
    const layer = layers.findLast(({ config }) => config.disableAllHooks === true);
    return layer && local?.config.disableAllHooks !== false
      ? { layer, key: "disableAllHooks", state: "is set" }
      : undefined;
  },
};
