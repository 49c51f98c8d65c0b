// The model lies below the callers and the checks, so it gets their names from here.
import { fs } from "zx";
import { NOTICE } from "./load.mjs";

async function listOf(constant, type, file) {
  const lines = (await fs.readFile(file, "utf8")).matchAll(/^export \{ (?:\w+ as )?"?([\w-]+)"? \}/gm);
  const names = JSON.stringify([...lines].map(([, name]) => name));
  return `\n/** From ${file}. */\nexport const ${constant} = ${names} as const;\nexport type ${type} = (typeof ${constant})[number];\n`;
}

export async function names() {
  const callers = await listOf("CALLER_NAMES", "CallerName", "src/callers/all.ts");
  const codes = await listOf("FINDING_CODES", "FindingCode", "src/checks/all.ts");
  return { "src/model/names.generated.ts": `// ${NOTICE}\n${callers}${codes}` };
}
