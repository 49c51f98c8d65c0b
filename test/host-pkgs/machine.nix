# Debian's own programs come first: those of a version manager are often shims, which do not survive a copy.
let
  onPath = builtins.filter (folder: builtins.isString folder && builtins.match "/.+" folder != null) (
    builtins.split ":" (builtins.getEnv "PATH")
  );
  folders = map (folder: /. + folder) ([ "/usr/bin" ] ++ onPath);
  npms = builtins.filter builtins.pathExists (map (folder: folder + "/../lib/node_modules/npm") folders);
in
{
  inherit folders;
  npm =
    if npms == [ ] then
      throw "The nixpkgs stand-in found no npm beside Node."
    else
      builtins.path {
        name = "npm";
        path = builtins.head npms;
      };
  certificates = /etc/ssl/certs;
}
