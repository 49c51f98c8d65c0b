# The TypeScript source and its run-time packages as plain JavaScript, in one bundle for each entry point.
{
  build,
  fetchPackage,
  runBuilder,
  sets,
}:
let
  readJson = file: builtins.fromJSON (builtins.readFile file);
  locked = (readJson ../../package-lock.json).packages;
  isNeeded = folder: folder != "" && !(locked.${folder}.dev or false);

  tarballs = sets.genAttrs (builtins.filter isNeeded (builtins.attrNames locked)) (folder: fetchPackage folder locked.${folder});

  # Only these, so that a change to the docs or the tests reruns nobody's proofs.
  sources = {
    "package.json" = ../../package.json;
    "tsconfig.json" = ../../tsconfig.json;
    schemas = ../../schemas;
    shell = ../../shell;
    src = ../../src;
  };
in
runBuilder {
  name = "hookproof-bundle";
  script = ../builders/bundle.sh;
  tools = [
    build.esbuild
    build.gnutar
    build.gzip
  ];
  args = readJson ../../scripts/esbuild-flags.json;
  sources = map (name: "${name}=${sources.${name}}") (builtins.attrNames sources);
  packages = sets.concatMapAttrs (folder: tarball: [ "${folder}=${tarball}" ]) tarballs;
}
// { tarballs = builtins.attrValues tarballs; }
