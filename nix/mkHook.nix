{ mkScript }:
mkScript {
  where = "mkHook";
  alwaysHook = true;
}
