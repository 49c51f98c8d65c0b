/** Whether the source may read a field of this name: after a dot, in quotes, or in a destructuring. */
export function namesKey(lines: readonly string[], key: string): boolean {
  const use = new RegExp(`(?:[."']|\\{(?:[\\w ]+,)* *)${key}\\b`);
  return lines.some((line) => use.test(line));
}
