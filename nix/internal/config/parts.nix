# Cuts a config into one config per hook. What a part means is left to the probe's own reader, which also
# counts the hooks of the whole, so that a layout unknown here fails the build instead of escaping.
{
  sets,
  strings,
  types,
}:
caller: settings:
let
  inherit (builtins) concatMap filter isList;
  inherit (sets) concatMapAttrs isRecord only;

  listOf = value: if isList value then value else [ ];
  recordOf = value: if isRecord value then value else { };
  textOf = value: if types.isStringLike value then strings.from value else "";

  isHandler = value: isRecord value && only [ "bash" "command" "exec" "powershell" "type" ] value != { };
  commandOf =
    handler:
    let
      command = handler.bash or handler.command or handler.exec or handler.url or handler.prompt or "";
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
  context = only ({ claude = [ "env" ]; gemini = [ "hooksConfig" ]; }.${caller} or [ ]) settings;
  hooks = recordOf (settings.hooks or { });
  underHooks = partsOfEvents (events: context // { hooks = only [ "disabled" ] hooks // events; }) hooks;

  statusLine = sets.optional (caller == "claude" && isHandler (settings.statusLine or null)) {
    event = "statusLine";
    matcher = "";
    command = commandOf settings.statusLine;
    config.text = builtins.toJSON (context // { inherit (settings) statusLine; });
  };

  ofAgy = concatMapAttrs (
    name: events: partsOfEvents (own: { ${name} = only [ "enabled" ] events // own; }) events
  ) settings;

  # As src/discover/layouts/git.ts has them. Any other file of the folder is there for the hooks to use.
  gitHookNames = strings.splitOn "[[:space:]]+" ''
    applypatch-msg commit-msg fsmonitor-watchman p4-changelist p4-post-changelist p4-pre-submit
    p4-prepare-changelist post-applypatch post-checkout post-commit post-index-change post-merge post-receive
    post-rewrite post-update pre-applypatch pre-auto-gc pre-commit pre-merge-commit pre-push pre-rebase
    pre-receive prepare-commit-msg proc-receive push-to-checkout reference-transaction sendemail-validate update
  '';
  isGitHook = name: builtins.elem name gitHookNames;
  helpers = sets.filterAttrs (name: _: !isGitHook name) settings;
  ofGit = map (event: {
    inherit event;
    matcher = "";
    command = event;
    config.files = helpers // only [ event ] settings;
  }) (filter isGitHook (builtins.attrNames settings));
in
{
  agy = ofAgy;
  git = ofGit;
}
.${caller} or (underHooks ++ statusLine)
