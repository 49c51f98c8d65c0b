{
  checkOptions,
  mkCheck,
  readOptions,
}:
given:
let
  spec = checkOptions.subject // checkOptions.drain // checkOptions.contract;
in
mkCheck (readOptions "hookCheck" spec given // { checks = "all"; })
