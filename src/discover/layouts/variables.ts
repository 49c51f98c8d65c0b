import { basename, dirname, join } from "node:path";
import type { Site } from "../../model/discovery.js";
import type { Finder } from "../find/finder.js";
import { field, fieldsOf, type Node } from "../syntax/node.js";
import { syntaxOf } from "../syntax/read.js";

const SECRET_NAME =
  /SECRET|PASSW|CREDENTIAL|WEBHOOK|(?:KEY|TOKEN|AUTH|HEADERS|COOKIE|PROXY|_PASS|_URL|_URI|_DSN|_PAT)(?:_|$)/i;
/** A long run of letters and digits that is not part of a path. */
const SECRET_VALUE = /^(?![/~.$]).*(?=[a-z]*\d)[a-z\d]{20}/is;

/** A config's `env`. */
export function variablesOf(node: Node | undefined): Record<string, string> {
  const settable = [...fieldsOf(node)].filter(
    ([name, { value }]) => /^[A-Za-z_]\w*$/.test(name) && typeof value !== "object" && !/\0/.test(`${value}`),
  );
  return Object.fromEntries(settable.map(([name, { value }]) => [name, `${value}`]));
}

/** The `env` that every hook of a file gets, which is also where people keep API keys. */
export function settingsVariables(
  finder: Finder,
  { file, site }: { file: string; site: Site },
  root: Node,
  pooled: readonly string[],
): Record<string, string> {
  if (site.pluginRoot !== undefined || syntaxOf(file) === "markdown") return {};
  const isPooled = site.project !== undefined && pooled.includes(basename(file));
  const roots = isPooled
    ? pooled.map((name) => finder.aside().read(join(dirname(file), name))?.root)
    : [root];
  const variables = roots.flatMap((node) => Object.entries(variablesOf(field(node, "env"))));
  return Object.fromEntries(
    variables.filter(([name, value]) => !SECRET_NAME.test(name) && !SECRET_VALUE.test(value.slice(0, 1000))),
  );
}
