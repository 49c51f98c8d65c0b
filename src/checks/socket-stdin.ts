import { leftUnread } from "../probe/lab.js";
import { counted } from "../text/numbers.js";
import { type Check, stderrOf } from "./check.js";
import { confirmedFault } from "./confirm.js";

/** `cat /dev/stdin || cat` complains, and then gets its event all the same. */
const FALLBACK = /\/dev\/stdin[^|]*\|\|\s*cat\b/;

export const socketStdin: Check = {
  async run({ lab, ladder, socketRuns, source, found }) {
    for (const [index, onSocket] of (await socketRuns()).entries()) {
      const onPipe = ladder[index];
      // A large event is never all there at once, so a hook that cannot wait fails on it by chance.
      if (onPipe === undefined || (index > 0 && found("late-input"))) break;
      // Other differences on a large event are size-sensitive: a socket's buffer only moves their start.
      if (index > 0 && !leftUnread(onSocket) && !onSocket.timedOut) continue;
      const fault = await confirmedFault(lab, onPipe, onSocket);
      if (fault === undefined) continue;
      const recovers = !leftUnread(onSocket) && onSocket.exitStatus === onPipe.exitStatus;
      const fellBack =
        recovers &&
        onSocket.stdout.bytes === onPipe.stdout.bytes &&
        source.some((line) => FALLBACK.test(line));
      return [
        {
          code: "socket-stdin",
          severity: fellBack ? "warning" : undefined,
          message: `The hook works on a pipe. On a socket, with the same ${counted(onSocket.bytes, "byte")}, ${fault.text}.`,
          stderr: stderrOf(onSocket),
        },
      ];
    }
    return [];
  },
};
