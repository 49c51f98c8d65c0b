// ajv takes longer to load than a whole drain proof, so it compiles the options' schemas here.
import { _, Ajv, Name } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { transform } from "esbuild";
import { load, NOTICE } from "./load.mjs";

export async function validators() {
  const { INPUTS } = await load("src/model/inputs.ts");
  const ajv = new Ajv({
    code: { source: true, esm: true },
    messages: false,
    allowUnionTypes: true,
    strictTypes: false,
  });
  ajv.addKeyword("flag").addKeyword({
    keyword: "instanceOf",
    // By its tag too, since a test runner may have classes of its own.
    code: (at) =>
      at.pass(
        _`${at.data} instanceof ${new Name(at.schema)} || ${at.data}?.constructor?.name === ${at.schema}`,
      ),
  });
  const names = Object.keys(INPUTS);
  for (const name of names) ajv.addSchema(INPUTS[name], name);
  const source = standalone(ajv, Object.fromEntries(names.map((name) => [name, name]))).replaceAll(
    "export const",
    "const",
  );
  const { code } = await transform(`${source}\nexport default { ${names} };`, {
    minify: true,
    format: "esm",
  });
  return { "src/model/validators.generated.js": `// ${NOTICE}\n${code}` };
}
