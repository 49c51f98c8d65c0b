import { readdirSync, readFileSync } from "node:fs";

/** What a process and its descendants are doing. */
export interface Usage {
  /** One of them is on a CPU, or in the queue for one. */
  wantsCpu: boolean;
  /** With that of the children which they have collected. */
  cpuMs: number;
}

/** /proc counts in these, whatever the kernel's own tick. */
const CLOCK_TICK_MS = 10;

/** Where there is no /proc, every process seems asleep, so its time is the wall's. */
export function usageOf(root: number | undefined): Usage {
  const usage = { wantsCpu: false, cpuMs: 0 };
  const pids = new Set([String(root)]);
  for (const pid of pids) {
    try {
      // proc_pid_stat(5): utime, stime, cutime and cstime.
      for (const ticks of statOf(`/proc/${pid}`).slice(11, 15)) usage.cpuMs += Number(ticks) * CLOCK_TICK_MS;
      for (const thread of readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`)) {
        usage.wantsCpu ||= statOf(thread)[0] === "R";
        for (const child of readFileSync(`${thread}/children`, "latin1").match(/\d+/g) ?? []) pids.add(child);
      }
    } catch {
      // It has just ended.
    }
  }
  return usage;
}

/** The fields after the program's name, which may itself hold spaces and brackets. */
function statOf(folder: string): string[] {
  const text = readFileSync(`${folder}/stat`, "latin1");
  return text.slice(text.lastIndexOf(")") + 2).split(" ");
}
