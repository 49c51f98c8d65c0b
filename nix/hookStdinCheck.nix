{
  checkOptions,
  mkCheck,
  readOptions,
}:
given:
mkCheck (readOptions "hookStdinCheck" (checkOptions.subject // checkOptions.drain) given // { checks = "drain"; })
