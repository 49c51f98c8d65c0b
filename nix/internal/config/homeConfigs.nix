# Where a home-manager configuration registers hooks. Gives the `configs`, the home's other `files`, and
# which of those are `searched` for more, unless `isWaived`.
{ sets, strings }:
config: isWaived:
let
  inherit (builtins) any attrNames concatStringsSep filter;
  inherit (sets) concatMapAttrs only optional;
  inherit (config.home) homeDirectory;

  fromHome =
    path:
    let
      inHome = builtins.match "(~|\\$HOME|\\$[{]HOME[}])/(.*)" path;
      rest = builtins.substring (builtins.stringLength homeDirectory) (-1) path;
    in
    concatStringsSep "/" (
      strings.splitOn "/" (
        if strings.hasPrefix "${homeDirectory}/" path then rest else if inHome == null then path else builtins.elemAt inHome 1
      )
    );
  isWithin = inner: outer: strings.hasPrefix "${outer}/" "${inner}/";

  files = builtins.listToAttrs (
    map (file: sets.pair (fromHome file.target) (only [ "source" "executable" "recursive" ] file)) (
      filter (file: file.enable) (builtins.attrValues config.home.file)
    )
  );

  variables = only [ "CLAUDE_CONFIG_DIR" "CODEX_HOME" "COPILOT_HOME" "XDG_CONFIG_HOME" "XDG_DATA_HOME" ] config.home.sessionVariables;
  folderOf = variable: usual: fromHome (variables.${variable} or usual);
  claudeFolder = folderOf "CLAUDE_CONFIG_DIR" ".claude";
  codexFolder = folderOf "CODEX_HOME" ".codex";
  copilotFolder = folderOf "COPILOT_HOME" ".copilot";

  enabled = name: if config.programs.${name}.enable or false then config.programs.${name} else { };
  claude = enabled "claude-code";
  codex = enabled "codex";
  git = enabled "git";
  # One is an alias of the other, which warns when it is read.
  geminiName = if config.programs ? antigravity-cli then "antigravity-cli" else "gemini-cli";
  gemini = enabled geminiName;
  isGeminiCli = gemini.useLegacyGeminiConfig or true || gemini.package.pname or "" == "gemini-cli";

  of = label: caller: settings: optional (settings != { }) { inherit label caller settings; };
  ifHooks = keys: settings: if settings ? hooks || settings ? statusLine then only ([ "hooks" ] ++ keys) settings else { };
  # Antigravity's hooks have names, but people also keep Gemini CLI's layout there.
  asAgy = hooks: if any builtins.isList (builtins.attrValues hooks) then { inherit hooks; } else hooks;
  plugins = claude.plugins or { };

  ofOptions = builtins.concatLists [
    (of "claude-code" "claude" (ifHooks [ "env" "statusLine" ] (claude.settings or { })))
    (of "codex" "codex" (ifHooks [ ] (codex.settings or { })))
    (of "codex" "codex" (if sets.isRecord (codex.hooks or null) && codex.hooks != { } then { inherit (codex) hooks; } else { }))
    (concatMapAttrs (_: profile: of "codex" "codex" (ifHooks [ ] profile)) (codex.profiles or { } // codex.settings.profiles or { }))
    (of "github-copilot-cli" "copilot" (ifHooks [ ] ((enabled "github-copilot-cli").settings or { })))
    (
      if isGeminiCli then
        of geminiName "gemini" (ifHooks [ "hooksConfig" ] (gemini.settings or { }))
      else
        of geminiName "agy" (asAgy (gemini.settings.hooks or { }))
    )
    (of "git" "git" (git.hooks or { }))
    (
      if builtins.isList plugins then
        builtins.concatMap (of "claude-code.plugins" "claude") plugins
      else
        concatMapAttrs (name: of "claude-code.plugins.${name}" "claude") plugins
    )
  ];

  callerOfFile = {
    "${claudeFolder}/settings.json" = "claude";
    "${claudeFolder}/settings.local.json" = "claude";
    "${codexFolder}/config.toml" = "codex";
    "${codexFolder}/hooks.json" = "codex";
    ".cursor/hooks.json" = "cursor";
    ".gemini/config/hooks.json" = "agy";
    ".gemini/settings.json" = "gemini";
  };
  configFiles = builtins.intersectAttrs callerOfFile files;

  # A file that home-manager made from options that are proven above. It is told by its name too, so that
  # one put in its place with mkForce is proven by itself.
  isMadeFromOptions =
    caller: source:
    let
      generated = {
        claude = optional (claude.settings or { } != { }) "claude-code-settings(-directory/settings)?.json";
        codex =
          optional (codex.settings or { } != { } && codex.settings != null) "codex-config"
          ++ optional (sets.isRecord (codex.hooks or null) && codex.hooks != { }) "codex-hooks";
        gemini = optional (gemini.settings or { } != { }) "gemini-cli-settings.json";
      };
      isNamed = name: builtins.match ".*/[0-9a-z]{32}-${name}" "${source}" != null;
    in
    !builtins.isPath source && any isNamed (generated.${caller} or [ ]);

  ofFiles = concatMapAttrs (
    target: file:
    optional (!isMadeFromOptions callerOfFile.${target} file.source) {
      label = target;
      name = baseNameOf target;
      caller = callerOfFile.${target};
      settings = if builtins.isString file.source then strings.stored file.source else file.source;
    }
  ) configFiles;

  # Only a build can look into a linked folder, so all that is left gets one search, as `probe scan --user` does it.
  otherFiles = removeAttrs files (attrNames configFiles);
  gitHooks = if git.hooks or { } == { } then git.iniContent.core.hooksPath or null else null;
  places =
    attrNames callerOfFile
    ++ map (name: "${claudeFolder}/${name}") [ "agents" "commands" "plugins" "skills" ]
    ++ [ "${codexFolder}/plugins" "${copilotFolder}/hooks" ".cursor/plugins" ".gemini/extensions" ]
    ++ optional (gitHooks != null) (fromHome gitHooks);
  searched = filter (target: any (place: isWithin target place || isWithin place target) places) (attrNames otherFiles);
  mustRead = filter (target: !isWaived target) searched;

  ofRest = optional (mustRead != [ ] || gitHooks != null) {
    label = "home";
    name = "home";
    caller = null;
    settings = { inherit gitHooks mustRead; };
    homeFiles = removeAttrs otherFiles (filter isWaived searched);
  };
in
{
  inherit searched variables;
  configs = ofOptions ++ ofFiles ++ ofRest;
  files = otherFiles;
}
