{
  build,
  checkOptions,
  host,
  hookPath,
  proveHook,
  readOptions,
  runBuilder,
  scriptHead,
  scriptOptions,
  strings,
  types,
}:
let
  stdinSetting = types.type "true or { cap, failClosed, idleSeconds }" (value: value == true || builtins.isAttrs value);

  spec = scriptOptions // {
    hook = types.stored;
    hookStdin = stdinSetting // { default = true; };
  };
in
given:
let
  options = readOptions "wrapHook" spec given;
in
proveHook "wrapHook" options (_: { }) (
  probe: attributes:
  runBuilder (
    {
      script = ./builders/wrap.sh;
      args = map strings.from probe.args;
      findProgram = ./builders/find-program.sh;
      program = options.name;
      hook = hookPath options.hook;
      head = (scriptHead "wrapHook" (options // { export = "builtin export"; })).text;
      passAsFile = [ "head" ];
      pinnedPath = strings.searchPath (strings.binFolders options.runtimeInputs ++ [ (dirOf host.shell) ]);
      inheritedPath = if options.inheritPath then checkOptions.searchPath probe.path else "";
      tryStarting = probe.waive == null && build.canRunHost;
    }
    // attributes
  )
)
