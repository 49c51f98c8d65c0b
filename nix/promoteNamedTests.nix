{ promote, types }:
names:
if names != [ ] && (types.listOf types.string).accepts names then
  promote "promoteNamedTests" names
else
  throw "hookproof: promoteNamedTests: the first argument must be a list of the tests' names."
