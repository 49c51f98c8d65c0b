/** Variables as `NAME=value` words, for people to read. */
export function assignmentsOf(env: Readonly<Record<string, string>> = {}): string {
  return Object.entries(env)
    .map(([name, value]) => `${name}=${value}`)
    .join(" ");
}

/** One `NAME=value`. */
export function environmentOf(assignment: string): Record<string, string> {
  const at = assignment.indexOf("=");
  return { [assignment.slice(0, at)]: assignment.slice(at + 1) };
}
