# An agent may skip each hook that is not approved as it stands, and an update changes every store path in a command.
# src/nix/build/config/approvals.ts keeps them approved.
{
  callers,
  configJob,
  runTask,
  sets,
  strings,
}:
{ homeDirectory, keepApproved, usual, targetOf, installed }:
let
  agents = sets.filterAttrs (_: agent: agent ? approvalsIn) callers.agents;
  # Of its usual folder and a moved one, a login shell gives it the moved one.
  folderOf = caller: builtins.foldl' (folder: one: if one.caller == caller then one.folder else folder) null usual;
  targetIn = caller: name: targetOf "~/${folderOf caller}/${name}";

  withApprovals =
    files: caller:
    let
      nameOf = file: builtins.filter (name: file.enable && targetOf file.target == targetIn caller name) agents.${caller}.home.files;
      configs = builtins.concatMap (file: map (name: sets.pair name (strings.stored file.source)) (nameOf file)) (builtins.attrValues files);
      # A folder that is installed file by file may hold hooks too, which can be approved but not changed.
      inFolder = builtins.concatMap (
        file: if file.enable && targetOf file.target == folderOf caller then map (name: sets.pair name "${strings.stored file.source}/${name}") agents.${caller}.home.files else [ ]
      ) (builtins.attrValues files);
      approved = runTask {
        name = "${caller}-approved";
        task = "approve";
        job = { inherit caller; folder = "${homeDirectory}/${folderOf caller}"; files = builtins.listToAttrs (configs ++ inFolder); };
      };
      change = file: file // {
        written = file.source;
        source = if nameOf file == [ ] then file.source else "${approved}/${builtins.head (nameOf file)}";
      };
    in
    builtins.mapAttrs (_: change) files // {
      "hookproof-${caller}-links" = {
        isOfHookproof = true;
        enable = builtins.any (config: config.name != agents.${caller}.approvalsIn) configs;
        target = targetIn caller "hookproof";
        source = "${approved}/hookproof";
        text = null;
        executable = null;
        recursive = false;
        ignorelinks = false;
        force = false;
        onChange = "";
      };
    };
in
{
  # From the value of `home.file` to what is installed.
  apply = files: builtins.foldl' withApprovals files (builtins.attrNames agents);

  isApproved = caller: keepApproved && agents ? ${toString caller} && installed ? ${targetIn caller agents.${caller}.approvalsIn};

  # One for each folder in which the home may hold the file of approvals.
  checksWith =
    settings:
    builtins.concatMap (
      caller:
      let
        file = targetIn caller agents.${caller}.approvalsIn;
        places = map (targetIn caller) (agents.${caller}.home.files ++ agents.${caller}.home.folders);
        homeFiles = sets.filterAttrs (target: _: strings.overlaps places target) installed;
      in
      sets.optional (builtins.any (strings.isWithin file) (builtins.attrNames homeFiles)) (runTask {
        name = "${caller}-approvals";
        task = "approvals";
        defersRefusal = true;
        job = configJob (settings // { inherit homeDirectory homeFiles; configs = [ ]; }) // { inherit caller; folder = folderOf caller; };
      })
    ) (builtins.attrNames agents);
}
