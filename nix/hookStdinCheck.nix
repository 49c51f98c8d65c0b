{
  checkOptions,
  mkCheck,
  readOptions,
}:
given:
let
  spec = checkOptions.subject // checkOptions.drain;
in
mkCheck (readOptions "hookStdinCheck" spec given // { checks = "drain"; })
