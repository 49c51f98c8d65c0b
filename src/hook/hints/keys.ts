/** Whether the source may read a field of this name: after a dot, in quotes, or in a destructuring. */
export function namesKey(lines: readonly string[], key: string): boolean {
  const use = new RegExp(`(?:[."']|\\{(?:[\\w ]+,)* *)${key}\\b`);
  return lines.some((line) => use.test(line));
}

/** The same, where a variable or a message of that name must not count. */
export function readsKey(lines: readonly string[], key: string): boolean {
  const use = new RegExp(`\\.${key}\\b|["']${key}["']|(?:const|let|var|[(:]) *\\{[\\w ,:="']*\\b${key}\\b`);
  return lines.some((line) => use.test(line));
}
