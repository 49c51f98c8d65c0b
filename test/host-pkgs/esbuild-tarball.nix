# Debian 12's esbuild is years behind nixpkgs', so this one comes from npm.
{
  system,
  cacert,
  coreutils,
  nodejs,
}:
let
  isArm = builtins.match "aarch64-.*" system != null;
in
derivation {
  name = "esbuild.tgz";
  inherit system;
  builder = "/bin/sh";
  args = [
    "-ec"
    "HOME=$PWD npm pack --no-progress --loglevel=error --no-update-notifier $package; mv ./*.tgz $out; true"
  ];
  package = "@esbuild/linux-${if isArm then "arm64" else "x64"}@0.28.2";
  PATH = "${nodejs}/bin:${coreutils}/bin";
  NODE_EXTRA_CA_CERTS = "${cacert}/etc/ssl/certs/ca-bundle.crt";
  impureEnvVars = [
    "https_proxy"
    "no_proxy"
    "HTTPS_PROXY"
    "NO_PROXY"
    "npm_config_registry"
  ];
  outputHashMode = "flat";
  outputHash =
    if isArm then
      "sha512-pW4AC0P3it8c7do9MVM4p51FzHzdM/TZrerurgRcHJ2WTa1VQ1CIq18xncfpBJw4ojkiZZrKW2yIBWBP92j6Ug=="
    else
      "sha512-4xTZr1FUmSoQW4XIWmit3tzQrUTZM+N3P0XV8xROKYF50XfI7xeO90+1bZvNwxIufQ9hDQVRJH5YhgPVF8A/HQ==";
}
