# The part of a project that its hooks can be seen to use, so that a change to the rest reruns no proof.
{
  callers,
  sets,
  sourceText,
  strings,
}:
{ src, include, path, ... }:
let
  inherit (builtins) any attrNames elem filter match;

  root = if builtins.isPath src then src else "${src}";
  # A plain folder, unlike a flake, also holds its tools' state, which changes at every use.
  isState = name: elem name [ ".devenv" ".direnv" ".git" ];
  walk =
    folder:
    builtins.foldl' (all: more: all // more) { } (
      sets.concatMapAttrs (
        name: type:
        if isState name || name == "node_modules" then [ ]
        else if type == "directory" then [ (walk "${folder}${name}/") ]
        else [ { "${folder}${name}" = type; } ]
      ) (builtins.readDir (root + "/${folder}"))
    );
  all = walk "";
  where = test: sets.filterAttrs (file: _: test file) all;
  isUnder = file: folder: folder == "." || strings.hasPrefix "${folder}/" "${file}/";
  texts = builtins.mapAttrs (file: sourceText.read 0 file (root + "/${file}")) all;
  textOf = files: toString (builtins.attrValues (builtins.intersectAttrs files texts));

  places = callers.inProject ++ builtins.concatMap (agent: agent.inProject) (builtins.attrValues callers.agents);
  isConfig =
    file:
    any (place: strings.hasInfix "/${place}/" "/${file}/") places
    || all.${file} == "symlink" && (any (place: strings.hasInfix "/${builtins.head (strings.splitOn "/" place)}/" "/${file}/") places || match "(.*/)?(skills|commands|agents)(/.*)?" file != null)
    || match "(.*/)?(skills|commands|agents)/.*\\.md" file != null && texts.${file} != "";

  # Adds the files that these name, and all beside a script, which may load its neighbours.
  grow =
    files:
    let
      # hookproof.json names the files of cases, which need not be there, and other data names no file for a hook.
      isCode = file: match ".*\\.(md|ya?ml|json|toml)" file == null || isConfig file || strings.hasInfix ''"command"'' texts.${file};
      inherit (sourceText.index (textOf (sets.filterAttrs (file: _: isCode file && !strings.hasPrefix "hookproof" (baseNameOf file)) files))) has;
      # Code may leave out a module's extension, or read all of a folder. A guard's patterns often name the usual ones.
      stemOf = file: builtins.head (strings.splitOn "[.]" (baseNameOf file) ++ [ file ]);
      parentOf = file: baseNameOf (dirOf file);
      isNamed =
        file:
        has (baseNameOf file)
        || sourceText.isScript file && (has (stemOf file) && has (parentOf file) || has "${parentOf file}.${stemOf file}")
        || match "[.]|app|bin|build|dist|lib|packages|src|tests?" (parentOf file) == null && has (parentOf file);
      folders = attrNames (builtins.groupBy dirOf (filter sourceText.isScript (attrNames files)));
      isBeside = file: folder: if folder == "." then dirOf file == "." && sourceText.isScript file else isUnder file folder;
      more = files // where (file: isNamed file || any (isBeside file) folders);
    in
    if attrNames more == attrNames files then files else grow more;
  used = grow (where (file: isConfig file || any (isUnder file) wanted));
  wanted = map (name: if name == "." then name else builtins.concatStringsSep "/" (filter (part: part != ".") (strings.splitOn "/" name))) include;
  missing = filter (name: !any (file: isUnder file name) (attrNames all)) wanted;

  # A test runner or a linter may read anything. These read only what they are given.
  readsItsInput = [ "bash" "coreutils" "git" "grep" "jq" "node" "perl" "python" "python3" "rg" "yq" ];
  programs = map (package: package.meta.mainProgram or package.pname or "") path;
  runners = filter (name: name != "" && !elem name readsItsInput) programs ++ (if elem "node" programs then [ "npm" "npx" ] else [ ]);
  isWhole = any (name: strings.hasInfix "${name} " (textOf used)) runners || elem "symlink" (builtins.attrValues used) || (sourceText.index (textOf used)).isPartial;

  folders = sets.genAttrs (builtins.concatMap above (attrNames used)) (_: null);
  above = file: if dirOf file == "." then [ ] else [ (dirOf file) ] ++ above (dirOf file);
  # Under a store in another folder, the filter is given paths with that folder before them.
  fromRoot =
    file:
    let
      pieces = strings.splitOn "\n" (builtins.replaceStrings [ "${builtins.unsafeDiscardStringContext (toString root)}/" ] [ "\n" ] file);
    in
    builtins.elemAt pieces (builtins.length pieces - 1);
  isKept =
    file: type:
    !isState (baseNameOf file)
    # The store cannot hold a socket or a FIFO.
    && type != "unknown"
    # An agent may go to any folder at the top.
    && (isWhole || used ? ${file} || folders ? ${file} || type == "directory" && match "[^./][^/]*" file != null && file != "node_modules");
in
if !builtins.isPath src && sourceText.isOpaque src then
  "${src}"
else if missing != [ ] then
  throw "hookproof: proveProject: `include` names `${builtins.head missing}`, which the project does not have."
else
  builtins.path {
    name = "project";
    path = root;
    filter = file: isKept (fromRoot file);
  }
