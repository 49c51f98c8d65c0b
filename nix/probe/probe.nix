# The `probe` command.
{
  host,
  probeBundle,
  runBuilder,
  strings,
}:
let
  manifest = builtins.fromJSON (builtins.readFile ../../package.json);
  # PATH belongs to the hook under test, so the probe's own tools go in a variable of their own.
  tools = [ (dirOf host.shell) ] ++ strings.binFolders ([ host.coreutils ] ++ host.setsid ++ host.bubblewrap);
in
runBuilder {
  name = "hookproof-${manifest.version}";
  script = ../builders/script.sh;
  program = "probe";
  args = [ "hookproof" ];
  head = "#!${host.shell}\n";
  body = strings.lines [
    "export HOOKPROOF_PAGES=${../../docs/findings}"
    "export HOOKPROOF_TOOLS_PATH=${strings.searchPath tools}"
    ''exec ${strings.binOutput host.nodejs}/bin/node ${probeBundle}/dist/cli/main.js "$@"''
  ];
  passAsFile = [
    "head"
    "body"
  ];
}
// {
  pname = "hookproof";
  inherit (manifest) version;
  meta = {
    inherit (manifest) description;
    mainProgram = "probe";
  };
}
