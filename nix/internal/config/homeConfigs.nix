# Where a home-manager configuration registers hooks. Gives the `configs`, the home's other `files`, and
# which of those are `searched` for more, unless `isWaived`.
{ sets, strings }:
config: isWaived:
let
  inherit (builtins) any attrNames concatStringsSep filter;
  inherit (sets) concatMapAttrs only optional;
  inherit (config.home) homeDirectory;

  session = import ./homeVariables.nix { inherit sets strings; } config.home;

  # Without ".", ".." and spare slashes. The home itself is "".
  tidy =
    path:
    concatStringsSep "/" (
      builtins.foldl' (
        names: name:
        if name == "." then names
        else if name == ".." && names != [ ] then builtins.genList (builtins.elemAt names) (builtins.length names - 1)
        else names ++ [ name ]
      ) [ ] (strings.splitOn "/" path)
    );
  fromHome =
    path:
    let
      home = tidy homeDirectory;
      whole = tidy path;
    in
    if strings.hasPrefix "/" path && isWithin whole home then builtins.substring (builtins.stringLength home + 1) (-1) whole else whole;
  isWithin = inner: outer: strings.hasPrefix "${outer}/" "${inner}/";

  files = builtins.listToAttrs (
    map (file: sets.pair (fromHome file.target) (only [ "source" "executable" "recursive" ] file)) (
      filter (file: file.enable) (builtins.attrValues config.home.file)
    )
  );

  dynamic = filter (name: builtins.match ".*[$`].*" session.ofAgents.${name} != null) (attrNames session.ofAgents);
  moved =
    let
      name = builtins.head (filter (name: !isWaived name) dynamic);
    in
    if builtins.all isWaived dynamic then
      removeAttrs session.ofAgents dynamic
    else
      throw "hookproof: only a shell can tell which folder home.sessionVariables.${name} names, so its hooks cannot be proven. Write the path out, or add a waiver with `match.config = \"${name}\";`.";
  variables = moved // session.ofXdg;

  # An agent that no login shell started has no session variables, and reads its usual folder.
  under =
    variable: usual: paths:
    builtins.concatMap (folder: map (path: tidy "${folder}/${path}") paths) (
      [ usual ] ++ optional (moved ? ${variable}) (fromHome moved.${variable})
    );
  ofClaude = under "CLAUDE_CONFIG_DIR" ".claude";
  ofCodex = under "CODEX_HOME" ".codex";
  ofCopilot = under "COPILOT_HOME" ".copilot";
  ofGemini = under "GEMINI_CLI_HOME" "";

  enabled = name: if config.programs.${name}.enable or false then config.programs.${name} else { };
  claude = enabled "claude-code";
  codex = enabled "codex";
  git = enabled "git";
  # One is an alias of the other, which warns when it is read.
  geminiName = if config.programs ? antigravity-cli then "antigravity-cli" else "gemini-cli";
  gemini = enabled geminiName;
  isGeminiCli = gemini.useLegacyGeminiConfig or true || gemini.package.pname or "" == "gemini-cli";

  of = label: caller: settings: optional (settings != { }) { inherit label caller settings; };
  # Handlers under a short key of another name go along, for the reader to tell whether it is a misspelling.
  ifHooks =
    keys: settings:
    let
      isHandler = value: sets.isRecord value && only [ "bash" "command" "exec" "hooks" ] value != { };
      holdsHandlers = value: sets.isRecord value && any (list: builtins.isList list && any isHandler list) (builtins.attrValues value);
      isSuspect =
        key: value:
        builtins.stringLength key <= 7 && holdsHandlers value
        || builtins.elem "statusLine" keys && builtins.match "[Ss]tatus.*" key != null && isHandler value;
      kept = only ([ "hooks" ] ++ filter (key: key == "statusLine") keys) settings // sets.filterAttrs isSuspect settings;
    in
    if sets.isRecord settings && kept != { } then only keys settings // kept else { };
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

  callerOfFile =
    sets.genAttrs (ofClaude [ "settings.json" "settings.local.json" ]) (_: "claude")
    // sets.genAttrs (ofCodex [ "config.toml" "hooks.json" ]) (_: "codex")
    // sets.genAttrs (ofGemini [ ".gemini/settings.json" ]) (_: "gemini")
    // {
      ".cursor/hooks.json" = "cursor";
      ".gemini/config/hooks.json" = "agy";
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
    ++ ofClaude [ "agents" "commands" "plugins" "skills" ]
    ++ ofCodex [ "plugins" ]
    ++ ofCopilot [ "hooks" ]
    ++ ofGemini [ ".gemini/extensions" ]
    ++ [ ".cursor/plugins" ]
    ++ optional (gitHooks != null) (fromHome (session.expand gitHooks));
  searched = filter (target: any (place: isWithin target place || isWithin place target) places) (attrNames otherFiles);
  mustRead = filter (target: !isWaived target) searched;

  isMovedToStore = any (strings.hasPrefix "${builtins.storeDir}/") (builtins.attrValues moved);

  ofRest = optional (mustRead != [ ] || gitHooks != null || isMovedToStore) {
    label = "home";
    name = "home";
    caller = null;
    settings = { inherit gitHooks mustRead; };
    homeFiles = removeAttrs otherFiles (filter isWaived searched);
  };
in
{
  inherit variables;
  searched = searched ++ dynamic;
  configs = ofOptions ++ ofFiles ++ ofRest;
  files = otherFiles;
}
