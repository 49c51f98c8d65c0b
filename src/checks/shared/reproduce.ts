import type { Lab, Run } from "../../run/runner.js";
import { visibleShellQuote } from "../../support/shell-quote.js";

const EMPTY_EVENT_BYTES = '{"p":""}'.length;

/** A shell line that shows unread input without the probe: by the writer's status, or by a count. */
export function reproduceUnread(lab: Lab, run: Run, raced: boolean): string {
  const command = commandOf(lab, run);
  const zeros = `%0${run.bytes - EMPTY_EVENT_BYTES}d`;
  const writer = raced ? `printf '{"p":"${zeros}' 0; sleep 1; printf '"}'` : `printf '{"p":"${zeros}"}' 0`;
  const firstRun = run.plan.secondRun ? `echo '{}' | ${command}; ` : "";
  return run.record.writerStatus === 0
    ? `${firstRun}(${writer}) | { ${command}; echo "unread: $(wc -c)" >&2; }`
    : `${firstRun}{ (${writer}); echo "writer exited $?" >&2; } | ${command}`;
}

function commandOf({ target: { launch }, settings }: Lab, run: Run): string {
  const variables = Object.entries({ ...settings.env, ...run.plan.env });
  const shell = settings.caller.shell === "sh" ? "sh" : "bash";
  const argv = launch.kind === "exec" ? launch.argv : [shell, "-c", launch.line];
  return [
    ...variables.map(([name, value]) => `${name}=${visibleShellQuote(value)}`),
    ...argv.map(visibleShellQuote),
  ].join(" ");
}
