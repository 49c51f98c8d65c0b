import { basename, join } from "node:path";
import type { HomeManagerModule } from "../configs.js";
import { defineAgent, PLAIN_DIALECT } from "../define-agent.js";
import { geminiSpellings, readGeminiAnswer } from "./answer.js";
import { geminiCatalog } from "./catalog.js";
import {
  GEMINI_REFUSES,
  geminiExpansion,
  geminiLoading,
  REPLACED_VARIABLES,
  rewriteForGemini,
} from "./loading.js";
import { geminiHistory, geminiOffline, geminiTranscript } from "./session.js";

const place = { folder: ".gemini", files: ["settings.json"] };

export const GEMINI_MODULE: HomeManagerModule = {
  // One is an alias of the other, which warns when it is read.
  programs: ["antigravity-cli", "gemini-cli"],
  when: [
    { option: "useLegacyGeminiConfig", is: [true, null] },
    { option: "package.pname", is: ["gemini-cli"] },
  ],
  options: [{ option: "settings", holds: "config", makes: "gemini-cli-settings.json" }],
};

export const gemini = defineAgent({
  name: "gemini",
  catalog: geminiCatalog,
  configs: {
    project: [place],
    home: { ...place, movedBy: { variable: "GEMINI_CLI_HOME", inner: ".gemini" } },
    managed: {
      folder: "/etc/gemini-cli",
      onMac: "/Library/Application Support/GeminiCli",
      files: ["system-defaults.json", "settings.json"],
    },
    loading: geminiLoading,
    expansion: geminiExpansion,
    dialect: {
      ...PLAIN_DIALECT,
      replacedVariables: REPLACED_VARIABLES,
      countsMilliseconds: true,
      strict: true,
      takes: ["env", "name"],
      refuses: GEMINI_REFUSES,
      settings: ["enabled", "disabled", "notifications"],
      disabledUnder: ["hooks", "hooksConfig"],
    },
    plugins: {
      manifest: "gemini-extension.json",
      placeholder: /\$\{(?:extension|workspace)Path\}/,
      installedIn: "extensions",
      linkNote: ".gemini-extension-install.json",
    },
    signs: { hasVersion: false },
    homeManager: GEMINI_MODULE,
  },
  readAnswer: readGeminiAnswer,
  spellings: geminiSpellings,
  mergesEqual: "first",
  limitOf: (_, registered) => Math.max(0, registered ?? 60),
  // Plain stdout is shown as a message, and so is stderr in its absence.
  shows: () => true,
  offline: geminiOffline,
  transcript: geminiTranscript,
  history: geminiHistory,
  stdin: "socket",
  shell: "bash",
  // It loads a project's settings only where it is started in that folder.
  folder: "project",
  overlaps: (event) => ["BeforeTool", "AfterTool"].includes(event),
  rewrite: rewriteForGemini,
  variables: ({ project, home, sessionId, plugin }) => ({
    ...(plugin && { extensionPath: plugin.root }),
    GEMINI_PROJECT_DIR: project,
    GEMINI_CWD: project,
    GEMINI_PLANS_DIR: join(home, ".gemini/tmp", basename(project), sessionId, "plans"),
    GEMINI_SESSION_ID: sessionId,
    CLAUDE_PROJECT_DIR: project,
    GEMINI_CLI_NO_RELAUNCH: "true",
  }),
});
