# The tarball of one package-lock.json entry. Its `integrity` is the output's hash, so there is no second
# hash to keep up, and npm chooses the registry.
{
  build,
  runBuilder,
  strings,
}:
folder: entry:
let
  package = entry.name or (builtins.head (builtins.match ".*node_modules/(.+)" folder));
in
runBuilder {
  name = strings.storeName "${package}-${entry.version}.tgz";
  script = ../builders/fetch-package.sh;
  tools = [ build.npm ];
  args = [ "${package}@${entry.version}" ];
  certificates = "${build.cacert}/etc/ssl/certs/ca-bundle.crt";
  outputHashMode = "flat";
  outputHash = entry.integrity;
  preferLocalBuild = true;
  impureEnvVars = [
    "http_proxy"
    "https_proxy"
    "no_proxy"
    "HTTP_PROXY"
    "HTTPS_PROXY"
    "NO_PROXY"
    "NIX_SSL_CERT_FILE"
    "npm_config_registry"
  ];
}
