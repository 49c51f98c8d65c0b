import { ProbeError } from "../errors.js";

/** For a commander option that may be repeated. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function parseAssignment(flag: string, text: string): [name: string, value: string] {
  const at = text.indexOf("=");
  if (at < 1) throw new ProbeError(`${flag} takes NAME=VALUE, not "${text}"`);
  return [text.slice(0, at), text.slice(at + 1)];
}

export function parseEnvironment(assignments: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(assignments.map((text) => parseAssignment("--env", text)));
}

const SECONDS = /^(?:\d+\.?\d*|\.\d+)$/;

export function parseSeconds(text: string): number {
  return secondsParser("timeout")(text);
}

export function secondsParser(name: string): (text: string) => number {
  return (text) => {
    if (!SECONDS.test(text)) throw new ProbeError(`${name} "${text}" is not a number of seconds`);
    return Number(text);
  };
}
