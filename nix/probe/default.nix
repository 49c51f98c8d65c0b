# The `probe` command: one bundle, and a launcher for each place that it runs.
{
  build,
  host,
  probeBundle,
  runBuilder,
  strings,
}:
let
  manifest = builtins.fromJSON (builtins.readFile ../../package.json);

  # PATH belongs to the hook under test, so the probe's own tools go in a variable of their own.
  launcher =
    name: side: extraTools:
    let
      tools = [ (dirOf side.shell) ] ++ strings.binFolders ([ side.coreutils ] ++ side.setsid ++ extraTools);
    in
    runBuilder {
      name = "${name}-${manifest.version}";
      script = ../builders/script.sh;
      program = "probe";
      args = [ "hookproof" ];
      head = "#!${side.shell}\n";
      body = strings.lines [
        "export HOOKPROOF_TOOLS_PATH=${strings.searchPath tools}"
        ''exec ${strings.binOutput side.nodejs}/bin/node ${probeBundle}/dist/cli/main.js "$@"''
      ];
      passAsFile = [
        "head"
        "body"
      ];
    };
in
{
  forChecks = launcher "hookproof-for-checks" build [ ];

  forUsers = launcher "hookproof" host host.bubblewrap // {
    pname = "hookproof";
    inherit (manifest) version;
    meta = {
      inherit (manifest) description;
      mainProgram = "probe";
    };
  };
}
