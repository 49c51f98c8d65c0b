# The file that a `hook` argument stands for. A package with no main program may itself be the file, as
# from writeShellScript; only a builder can tell (../builders/find-program.sh).
{ strings }:
hook: if hook ? meta.mainProgram then "${strings.binOutput hook}/bin/${hook.meta.mainProgram}" else "${hook}"
