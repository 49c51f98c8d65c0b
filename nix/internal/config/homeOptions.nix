# The configs that home-manager's `programs` hold. HomeManagerModule in src/callers/configs.ts says where to look.
{
  callers,
  sets,
  strings,
}:
programs:
let
  inherit (builtins) any attrValues concatMap filter isList;
  inherit (sets) concatMapAttrs isRecord only optional;

  enabled = name: if programs.${name}.enable or false then programs.${name} else { };
  nameOf = module: builtins.head (filter (name: programs ? ${name}) module.programs ++ module.programs);
  valueOf =
    module: absent: option:
    let
      follow = value: keys: if keys == [ ] then value else if value ? ${builtins.head keys} then follow value.${builtins.head keys} (builtins.tail keys) else absent;
    in
    follow (enabled (nameOf module)) (strings.splitOn "[.]" option);

  of = label: caller: settings: optional (settings != { }) { inherit label caller settings; };

  isMadeBy = described: source: described ? makes && !builtins.isPath source && builtins.match ".*/[0-9a-z]{32}-${described.makes}" "${source}" != null;

  # How a case sees these configs.
  inSession = change: map (one: one // { inSession = change; });

  # Handlers under a key like the right one go along, for the reader to tell whether it is a misspelling.
  ifHooks =
    agent: settings:
    let
      isHandler = value: isRecord value && only (callers.commandKeys ++ [ "hooks" ]) value != { };
      holdsHandlers = value: isRecord value && any (list: isList list && any isHandler list) (attrValues value);
      stem = builtins.substring 1 5;
      isSuspect =
        key: value:
        builtins.stringLength key <= 7 && holdsHandlers value
        || any (right: stem right == stem key) agent.loneHandlers && isHandler value;
      kept = only ([ "hooks" ] ++ agent.loneHandlers) settings // sets.filterAttrs isSuspect settings;
    in
    if isRecord settings && kept != { } then only agent.contextKeys settings // kept else { };

  # Where sets of events have names, people also keep the plain layout.
  ofEvents =
    agent: hooks:
    if agent ? namedSets && !any isList (attrValues hooks) then hooks
    else if isRecord hooks && hooks != { } then { inherit hooks; }
    else { };

  serves =
    module:
    let
      anyHolds = any ({ option, is }: builtins.elem (valueOf module null option) is);
    in
    (!module ? when || anyHolds module.when) && !anyHolds (module.unless or [ ]);

  ofAgent =
    caller:
    let
      agent = callers.agents.${caller};
      module = agent.homeManager;
      label = nameOf module;
      ofOption =
        { option, holds, ... }@described:
        let
          value = valueOf module { } option;
          whole = map (one: one // { becomes = isMadeBy described; }) (of label caller (ifHooks agent value));
        in
        if holds == "config" then inSession { text = builtins.toJSON value; fileName = described.file or agent.fileName; } whole
        else if holds == "events" then of label caller (ofEvents agent value)
        else if isList value then concatMap (of "${label}.${option}" caller) value
        else concatMapAttrs (name: of "${label}.${option}.${name}" caller) value;
      profiles = builtins.foldl' (all: option: all // valueOf module { } option) { } (module.profiles or [ ]);
    in
    if !(callers.agents ? ${caller}.homeManager) || !serves module then
      [ ]
    else
      concatMap ofOption module.options ++ inSession { profile = null; } (concatMap (one: of label caller (ifHooks agent one)) (attrValues profiles));

  git = enabled "git";
in
{
  inherit git;
  # Those of the programs that are enabled, and that can be run against a mock model.
  packages = concatMapAttrs (
    _: agent: optional (agent.runsOffline && serves agent.homeManager) (valueOf agent.homeManager null "package")
  ) (sets.filterAttrs (_: agent: agent ? homeManager) callers.agents);
  configs = concatMap ofAgent callers.names ++ of "git" "git" (git.hooks or { });

  # Whether home-manager made this file from options that are among `configs`. It is told by its name too,
  # so that one put in its place with mkForce is proven by itself.
  made =
    caller: source:
    let
      module = callers.agents.${caller}.homeManager or { };
      isSet = value: isRecord value && value != { };
    in
    any (one: isSet (valueOf module { } one.option) && isMadeBy one source) (module.options or [ ]);
}
