# All of a script that comes before its body: the #! line, the prologue, shell options, variables and PATH.
{
  host,
  prologue,
  strings,
  types,
}:
where:
{
  hookStdin,
  probe,
  # A wrapper says `builtin export`, as an inherited function may be named export.
  export ? "export",
  bashOptions ? [ ],
  runtimeEnv,
  runtimeInputs,
  inheritPath,
  ...
}:
let
  inherit (builtins) attrNames concatStringsSep;
  inherit (strings) shellQuote;

  # src/nix/build/log.ts counts lines from it.
  endOfHead = "# The script's own text follows.";
  words = concatStringsSep " ";
  entryOf = set: key: "[${shellQuote key}]=${shellQuote set.${key}}";

  assign =
    name: value:
    if builtins.isList value then
      "declare -a ${name}=(${words (map shellQuote value)})"
    else if builtins.isAttrs value && !types.isStringLike value then
      "declare -A ${name}=(${words (map (entryOf value) (attrNames value))})"
    else
      "${name}=${shellQuote value}";

  variables = builtins.concatMap (name: [
    (assign name runtimeEnv.${name})
    "${export} ${name}"
  ]) (if runtimeEnv == null then [ ] else attrNames runtimeEnv);

  # An empty PATH, or an empty entry in it, would mean the working folder.
  folders = strings.binFolders runtimeInputs;
  ownPath = shellQuote (if folders == [ ] then "/no-such-path" else strings.searchPath folders);
  path =
    if !inheritPath then
      [ "${export} PATH=${ownPath}" ]
    else if folders == [ ] then
      [ ]
    else
      [ ''${export} PATH=${ownPath}"''${PATH:+:$PATH}"'' ];
in
rec {
  settings = strings.lines (map (option: "set -o ${option}") bashOptions ++ variables ++ path ++ [ endOfHead ]);
  text = "#!${host.shell}\n${prologue where hookStdin probe}\n${settings}";
}
