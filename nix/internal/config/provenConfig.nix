# A config with its proofs, in three steps as for a hook:
#   the file, read but not run -> one proof per hook, or one for all -> the same bytes, proven
{
  bindProofs,
  build,
  callers,
  configJob,
  configParts,
  hookEntries,
  ifRunnable,
  knownText,
  ownPath,
  readSettings,
  runTask,
  sets,
  strings,
  types,
}:
{
  # Null for whatever the home's files register. `settings` then says how to look.
  caller,
  settings,
  name ? null,
  # For messages, and for `match.config`.
  label ? null,
  # As in ConfigSource of src/nix/build/config/job.ts.
  place ? null,
  hooks,
  waivers,
  homeFiles,
  path,
  mayBeEmpty ? false,
  # It is one of a home's configs, so an entry may be meant for another.
  sharesEntries ? false,
  cases ? [ ],
  # A guard that no guess sets off is proven by a case that it decides.
  settlingCases ? cases,
  agents ? [ ],
  # Its proofs do not fail, and ./verdicts.nix reads what they have found.
  defersRefusal ? false,
  ...
}@options:
let
  inherit (builtins) filter listToAttrs;

  isValues = sets.isRecord settings;
  usualName = if caller == "git" then "hooks" else callers.agents.${toString caller}.fileName or "hooks.json";
  fileName = if name != null then name else if isValues then usualName else strings.nameOf (strings.stored settings);
  title = if label == null then fileName else label;

  gitFiles = builtins.mapAttrs (
    key: source:
    if types.fileName.accepts key && types.stored.accepts source then
      { inherit source; executable = null; recursive = false; }
    else
      throw "hookproof: proveConfig: the git hook `${key}` must be ${types.stored.wanted}."
  ) settings;

  about = { inherit caller fileName; name = title; } // sets.only [ "isApproved" ] options // (if place == null then { } else { inherit place; });
  content =
    if caller == null then settings
    else if !isValues then { source = strings.stored settings; }
    else if caller == "git" then { files = gitFiles; }
    else { text = builtins.toJSON settings; };

  values = if caller == "git" then (if isValues then gitFiles else null) else readSettings fileName settings;
  text = knownText settings;
  parts = if caller == null || values == null then null else configParts caller values;

  facts = { config = title; } // (if caller == null then { } else { inherit caller; });
  excusesOf = known: filter (waiver: waiver.code == null && hookEntries.fits known waiver) waivers;
  isWaived = excusesOf facts != [ ];
  waiverOf = known: { waive = (builtins.head (excusesOf known)).reason; };

  jobOf = job: configJob (sets.only [ "env" "folders" "homeDirectory" "homeFiles" "path" "prefix" "project" "standIns" ] options // job);
  proof =
    proofName: marker: job:
    ifRunnable title ''`waivers = [ { reason = "REASON"; } ];`'' (runTask {
      name = "${strings.storeName proofName}-check";
      script = ../../builders/registered.sh;
      tools = [ build.git ];
      inherit defersRefusal;
      job = jobOf (job // { path = job.path or path ++ sets.optional (caller == "git" || caller == null) build.git; });
      marker = marker // {
        role = "proof";
        inherit caller;
        ignored = filter (code: code != null) (map (waiver: waiver.code) job.waivers);
      };
    });

  # A hook that brings its own PATH, and is all that its command starts, can use no other package.
  pathFor =
    command: program:
    let
      own = filter (package: package.hasOwnPath or false && package.meta.mainProgram == program) path;
      inHome = builtins.match "(~|[$]HOME|${toString options.homeDirectory or "~"})/(.*)" program;
      linked = "${homeFiles.${builtins.elemAt inHome 1}.source or ""}";
    in
    if !types.matches "[[:alnum:] /._~$+=:@,-]*" (strings.unwrapped command) then path
    else if ownPath.isIn command program || inHome != null && ownPath.isIn linked linked then [ ]
    else if own != [ ] then own
    else path;
  digestOf = part: builtins.hashString "sha256" (builtins.toJSON (configJob { configs = [ part.config ]; }).configs);

  proofOfPart =
    part:
    let
      known = facts // sets.only [ "command" "event" "matcher" ] part;
      own = entries: map (entry: entry // { match = { }; }) (filter (hookEntries.fits known) entries);
      program = builtins.head (strings.splitOn "[[:space:]]+" "${strings.unwrapped part.command} hook");
      words = [ caller part.event ] ++ sets.optional (caller != "git") (strings.nameOf program);
    in
    if excusesOf known != [ ] then
      waiverOf known
    else
      proof (builtins.concatStringsSep "-" words) {
        checks = "registered";
        inherit (part) command event;
        digest = digestOf part;
      } {
        path = pathFor part.command program;
        configs = [ (about // { fileName = usualName; } // part.config) ];
        hooks = own hooks;
        waivers = own waivers;
        cases = settlingCases;
        isPart = true;
      };

  # "PreToolUse-1", "PreToolUse-2", ...
  namedParts = listToAttrs (
    sets.concatMapAttrs (event: sets.imap (index: sets.pair "${event}-${toString index}")) (
      builtins.groupBy (part: builtins.concatStringsSep "_" (strings.splitOn "[^[:alnum:]-]+" part.event)) parts
    )
  );

  mayApply = filter (entry: hookEntries.fits facts { match = builtins.intersectAttrs facts entry.match; });
  proofOfWhole = proofName: more: proof proofName { checks = "config"; hook = "${unproven}"; } (more // {
    configs = [ (about // content) ];
    hooks = mayApply hooks;
    waivers = mayApply waivers;
  });
  # Which hooks these fit shows only in the receipt.
  lateWaivers = sets.imap (index: waiver: sets.pair "waiver-${toString index}" { waive = waiver.reason; }) (
    filter (waiver: waiver.code == null && !sharesEntries) waivers
  );

  excusesDrop = waiver: waiver.code == null || waiver.code == "never-runs";
  survey = configJob (
    {
      configs = [ (about // content) ];
      proofCount = if parts == null then null else builtins.length parts;
      inherit isWaived mayBeEmpty;
    }
    // sets.only ([ "prefix" ] ++ (if caller == null then [ "env" "homeDirectory" "homeFiles" ] else [ ])) options
    // (if sharesEntries then { inherit sharesEntries; waivers = mayApply (filter excusesDrop waivers); } else { inherit hooks waivers; })
  );
  surveyed = runTask { name = "${strings.storeName fileName}-survey"; task = "survey"; job = survey; inherit defersRefusal; };
  unproven = runTask {
    name = "${strings.storeName fileName}-unproven";
    script = ../../builders/config.sh;
    copyOf = content.source or "";
    args = sets.concatMapAttrs (key: file: [ key (strings.stored file.source) ]) (content.files or { });
    job = survey // { isWaived = isWaived || defersRefusal; };
    marker = {
      role = "config";
      inherit caller;
      hooks = if parts == null then { } else builtins.mapAttrs (_: digestOf) namedParts;
    };
  };

  proofs =
    if parts != null then
      builtins.mapAttrs (_: proofOfPart) namedParts
    else if isWaived then
      { configCheck = waiverOf facts; }
    else
      { configCheck = proofOfWhole title { }; } // listToAttrs lateWaivers;
  bound = bindProofs (strings.storeName fileName) unproven (
    proofs // (if cases ++ agents == [ ] then { } else { cases = proofOfWhole "${title}-cases" { inherit agents cases; }; })
  );
  labelOf = key: if parts != null && namedParts ? ${key} then "${strings.unwrapped namedParts.${key}.command} (${caller} ${namedParts.${key}.event})" else key;
  listing = {
    name = title;
    receipts = sets.optional (!isWaived) surveyed ++ builtins.attrValues bound.proofs;
    waived = listToAttrs (
      sets.concatMapAttrs (key: reason: [ (sets.pair (builtins.unsafeDiscardStringContext (labelOf key)) reason) ]) bound.waivedProofs
    );
  };
in
{
  inherit facts isWaived listing;
  config = about // content;
  hasProofs = bound.proofs != { } && (isValues || text == null || strings.hasInfix "hooks" text || strings.hasInfix "command" text);
  result = bound;
}
