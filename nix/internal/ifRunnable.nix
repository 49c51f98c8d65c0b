# `value`, unless this is a cross build, in which no proof can run a hook.
{ build, host }:
name: howToWaive: value:
if build.canRunHost then
  value
else
  throw ''
    hookproof: cannot prove ${name}: the builder (${build.system}) cannot run programs for ${host.system}.
    Build it on ${host.system}, or waive the proof with a reason: ${howToWaive}.''
