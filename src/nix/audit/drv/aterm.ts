import { ProbeError } from "../../../support/errors.js";
import { grouped } from "../../../support/numbers.js";

/** A .drv file as Nix wrote it. Unlike Nix's JSON for it, this form is hashed, so it cannot change. */
export interface Term {
  /** `path` is empty where only a build can tell it, and `hash` is set for a fixed output. */
  outputs: Map<string, { path: string; hashAlgorithm: string; hash: string }>;
  /** For each .drv file, the outputs that are used. */
  inputDrvs: Map<string, string[]>;
  inputSrcs: string[];
  system: string;
  builder: string;
  args: string[];
  env: Map<string, string>;
}

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/** `file` is for messages. */
export function parseTerm(saved: string, file: string): Term {
  // An editor may have added a byte order mark or a final newline to a copy.
  const text = saved.trim();
  const fail = (problem: string): never => {
    throw new ProbeError(`${file} ${problem}`);
  };
  if (text === "") fail("is empty");
  if (text.startsWith("DrvWithVersion(")) fail("uses dynamic derivations, which only a build can resolve");
  if (text.startsWith("{")) fail("is JSON, not a .drv file; give the .drv file that it describes");
  if (!"Derive(".startsWith(text.slice(0, 7))) fail('is not a .drv file: it does not begin with "Derive("');

  const scan = new Scanner(text, fail);
  const strings = (): string[] => scan.list(() => scan.string());
  scan.expect("Derive(");
  const outputs = scan.map(() => ({
    path: scan.string(),
    hashAlgorithm: scan.comma().string(),
    hash: scan.comma().string(),
  }));
  const term = {
    outputs,
    inputDrvs: scan.comma().map(strings),
    inputSrcs: scan.comma().list(() => scan.string()),
    system: scan.comma().string(),
    builder: scan.comma().string(),
    args: scan.comma().list(() => scan.string()),
    env: scan.comma().map(() => scan.string()),
  };
  scan.expect(")");
  scan.end();
  return term;
}

class Scanner {
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly fail: (problem: string) => never,
  ) {}

  expect(token: string): void {
    for (const character of token) if (!this.take(character)) this.unexpected(`'${character}'`);
  }

  comma(): this {
    this.expect(",");
    return this;
  }

  end(): void {
    if (this.at < this.text.length) this.unexpected("the end of the file");
  }

  string(): string {
    this.expect('"');
    const start = this.at;
    do {
      this.at = this.text.indexOf('"', this.at) + 1;
      if (this.at === 0) this.fail("is cut short: it ends inside a string");
    } while (this.isEscaped(this.at - 1));
    const raw = this.text.slice(start, this.at - 1);
    return raw.replace(/\\(.)/gs, (_, character: string) => ESCAPES[character] ?? character);
  }

  list<T>(item: () => T): T[] {
    const items: T[] = [];
    this.expect("[");
    if (this.take("]")) return items;
    do items.push(item());
    while (this.take(","));
    this.expect("]");
    return items;
  }

  /** A list of tuples, by their first members. */
  map<T>(rest: () => T): Map<string, T> {
    const entries = new Map<string, T>();
    this.list(() => {
      this.expect("(");
      const key = this.string();
      if (entries.has(key)) this.fail(`is damaged: it lists "${key.slice(0, 200)}" twice`);
      this.comma();
      entries.set(key, rest());
      this.expect(")");
    });
    return entries;
  }

  private take(character: string): boolean {
    if (this.text[this.at] !== character) return false;
    this.at += 1;
    return true;
  }

  private isEscaped(position: number): boolean {
    let backslashes = 0;
    while (this.text[position - backslashes - 1] === "\\") backslashes += 1;
    return backslashes % 2 === 1;
  }

  private unexpected(wanted: string): never {
    if (this.at >= this.text.length) this.fail(`is cut short: it ends where ${wanted} should follow`);
    return this.fail(`is damaged: expected ${wanted} at character ${grouped(this.at + 1)}`);
  }
}
