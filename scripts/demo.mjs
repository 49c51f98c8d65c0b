// Has real Nix build a sound hook and refuse a broken one, against the nixpkgs stand-in.
import { fileURLToPath } from "node:url";
import { $, chalk, echo, fs, which } from "zx";
import { nixLaunch } from "../test/host-pkgs/launch.js";

const { program, root, env } = nixLaunch();
const cwd = fileURLToPath(new URL("..", import.meta.url));
const run = $({ cwd, env: { ...process.env, ...env }, nothrow: true, quiet: true });

if (!(await which(program, { nothrow: true })))
  stop(`The demo needs \`${program}\`. On Debian it is in nix-bin.`);

heading("Building the probe with Nix. The first time takes about a minute.");
const probe = await build("probe");
if (!probe.ok)
  stop(`${probe.stderr}\nNix could not build the probe. Its sandbox needs Linux with user namespaces.`);

const sound = 'mkHook { name = "agent-state"; text = "exit 0"; }';
heading(`nix build: ${sound}`);
const built = await build(sound);
if (!built.ok) stop(`${built.stderr}\nThe sound hook should have built.`);
const receipt = await build(`(${sound}).hookStdinCheck`);
for (const trial of (await fs.readJson(root + outputOf(receipt))).hooks[0].trials) {
  echo(`  ${trial.bytes} bytes sent, ${trial.unreadBytes} unread, writer exited ${trial.writerStatus}`);
}
echo(chalk.green(`Built ${outputOf(built)}/bin/agent-state`));

const broken = 'mkHook { name = "agent-state"; text = "exit 0"; hookStdin = false; }';
heading(`nix build: ${broken}`);
const refused = await build(broken);
echo(refused.stderr.trimEnd());
if (refused.ok || !refused.stderr.includes("writer exited 141"))
  stop("The proof should have refused this hook.");
echo(chalk.green("\nNix refused the hook that does not drain, as it should."));

function build(expression) {
  const scoped = `with import ./nix { pkgs = import ./test/host-pkgs { }; }; ${expression}`;
  return run`${program} build --impure --no-link --json --option log-lines 50 --expr ${scoped}`;
}

function outputOf(result) {
  return JSON.parse(result.stdout)[0].outputs.out;
}

function heading(text) {
  echo(`\n${chalk.bold(text)}`);
}

function stop(message) {
  console.error(message);
  process.exit(1);
}
