# Cuts a config into one config per hook. What a part means is left to the probe's own reader, which also
# counts the hooks of the whole, so that a layout unknown here fails the build instead of escaping.
{
  callers,
  sets,
  strings,
  types,
}:
caller: settings:
let
  inherit (builtins) concatMap filter isList;
  inherit (sets) concatMapAttrs isRecord only;

  agent = callers.agents.${caller};

  listOf = value: if isList value then value else [ ];
  recordOf = value: if isRecord value then value else { };
  textOf = value: if types.isStringLike value then strings.from value else "";

  isHandler = value: isRecord value && only (callers.commandKeys ++ [ "powershell" "type" ]) value != { };
  commandOf =
    handler:
    let
      keys = filter (key: handler ? ${key}) (callers.commandKeys ++ [ "url" "prompt" ]);
      command = if keys == [ ] then "" else handler.${builtins.head keys};
    in
    toString (map textOf ([ command ] ++ listOf (handler.args or [ ])));

  # `enclose` puts events back where they came from.
  partsOfEvents =
    enclose: events:
    concatMapAttrs (
      event: entries:
      concatMap (
        entry:
        let
          isGroup = entry.hooks or null != null;
        in
        map (handler: {
          inherit event;
          matcher = textOf (entry.matcher or "");
          command = commandOf handler;
          config.text = builtins.toJSON (enclose {
            ${event} = [ (if isGroup then entry // { hooks = [ handler ]; } else entry) ];
          });
        }) (filter isHandler (if isGroup then listOf entry.hooks else [ entry ]))
      ) (filter isRecord (listOf entries))
    ) (recordOf events);

  # What else bears on how a hook runs.
  context = only agent.contextKeys settings;
  hooks = recordOf (settings.hooks or { });
  underHooks = partsOfEvents (events: context // { hooks = only [ "disabled" ] hooks // events; }) hooks;

  lone = map (event: {
    inherit event;
    matcher = "";
    command = commandOf settings.${event};
    config.text = builtins.toJSON (context // only [ event ] settings);
  }) (filter (key: isHandler (settings.${key} or null)) agent.loneHandlers);

  ofNamedSets = concatMapAttrs (
    name: events: partsOfEvents (own: { ${name} = only [ agent.namedSets.switchKey ] events // own; }) events
  ) settings;

  # Any other file of the folder is there for the hooks to use.
  isGitHook = name: builtins.elem name callers.gitHooks;
  helpers = sets.filterAttrs (name: _: !isGitHook name) settings;
  ofGit = map (event: {
    inherit event;
    matcher = "";
    command = event;
    config.files = helpers // only [ event ] settings;
  }) (filter isGitHook (builtins.attrNames settings));
in
if caller == "git" then ofGit else if agent ? namedSets then ofNamedSets else underHooks ++ lone
