import { leftUnread } from "../run/runner.js";
import { counted } from "../support/numbers.js";
import { type Check, type Fault, stderrOf } from "./check.js";
import { describeHang, tooSlow } from "./hang.js";
import { confirmedFault } from "../prove/confirm.js";

/** `cat /dev/stdin || cat` complains, and then gets its event all the same. */
const FALLBACK = /\/dev\/stdin[^|]*\|\|\s*cat\b/;
/** A socket costs more for each read, so a hook that needs a fifth of its time on a pipe may just be slow. */
const NEARLY_TOO_SLOW = 5;

export const socketStdin: Check = {
  code: "socket-stdin",
  async run({ lab, ladder, socketRuns, source, fails, isSpoilt }) {
    let warning: Fault | undefined;
    for (const [index, onSocket] of (await socketRuns()).entries()) {
      const onPipe = ladder[index];
      // A large event is never all there at once, so a hook that cannot wait fails on it by chance.
      if (onPipe === undefined || isSpoilt(onPipe) || (index > 0 && fails("late-input"))) break;
      if (onSocket.timedOut && onPipe.ownMs > lab.settings.timeoutMs / NEARLY_TOO_SLOW) {
        const fault = describeHang(lab, [...ladder.slice(0, index), onSocket]);
        return [lab.settings.timeoutChosen || fault.severity ? fault : tooSlow(fault, onSocket)];
      }
      // Other differences on a large event are size-sensitive: a socket's buffer only moves their start.
      if (index > 0 && (leftUnread(onPipe) || !leftUnread(onSocket)) && !onSocket.timedOut) continue;
      const difference = await confirmedFault(lab, onPipe, onSocket);
      if (difference === undefined) continue;
      const fault: Fault = {
        code: "socket-stdin",
        message: `The hook works on a pipe. On a socket, with the same ${counted(onSocket.bytes, "byte")}, ${difference.text}.`,
        stderr: stderrOf(onSocket),
      };
      const recovers = !leftUnread(onSocket) && onSocket.exitStatus === onPipe.exitStatus;
      const fellBack =
        recovers &&
        onSocket.stdout.bytes === onPipe.stdout.bytes &&
        source.some((line) => FALLBACK.test(line));
      if (!fellBack) return [fault];
      warning ??= { ...fault, severity: "warning" };
    }
    return warning === undefined ? [] : [warning];
  },
};
