{ mkScript }:
mkScript {
  where = "mkBashBin";
  alwaysHook = false;
}
