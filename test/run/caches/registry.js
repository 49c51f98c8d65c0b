import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { execaSync } from "execa";
import { folderWith } from "../../helpers/files.js";

/** `drainer` reads its event with the help of `helper`. `bystander` is of no use to it. */
const NEEDS = { drainer: ["helper"], helper: [], bystander: [] };

function npmPackage(name) {
  const dependencies = Object.fromEntries(NEEDS[name].map((needed) => [needed, "1.0.0"]));
  const manifest = { name, version: "1.0.0", bin: { [name]: "index.js" }, dependencies };
  const code = name === "drainer" ? 'require("helper")' : `process.stdin.resume() // code of ${name}`;
  const cwd = folderWith({
    "package/package.json": JSON.stringify(manifest),
    "package/index.js": `#!/usr/bin/env node\n${code}\n`,
  });
  execaSync("tar", ["czf", "archive", "package"], { cwd });
  return { manifest, tarball: readFileSync(`${cwd}/archive`) };
}

function wheel(name) {
  const info = `${name}-1.0.dist-info`;
  const needs = NEEDS[name].map((needed) => `Requires-Dist: ${needed}\n`).join("");
  const code = name === "drainer" ? "from helper import main" : "import sys\ndef main(): sys.stdin.read()";
  const cwd = folderWith({
    [`${name}.py`]: `${code} # code of ${name}\n`,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0\n${needs}`,
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    [`${info}/entry_points.txt`]: `[console_scripts]\n${name} = ${name}:main\n`,
    [`${info}/RECORD`]: "",
  });
  execaSync("python3", ["-m", "zipfile", "-c", "archive", `${name}.py`, info], { cwd });
  return readFileSync(`${cwd}/archive`);
}

/** Serves those packages to npm, bun and uv on loopback. Like some real ones, it repeats the password in its links. */
export async function startRegistry(password) {
  const answers = new Map();
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    const [type, body] = answers.get(url) ?? ["text/plain", ""];
    response.writeHead(body ? 200 : 404, {
      ...{ "content-type": type, "content-length": body.length, "cache-control": "max-age=300" },
      ...(url.startsWith("/simple/") && { vary: "authorization" }),
    });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${server.address().port}`;
  const url = address.replace("//", `//me:${password}@`);
  for (const name of Object.keys(NEEDS)) {
    const { manifest, tarball } = npmPackage(name);
    const [tgz, whl] = [`/${name}/-/${name}-1.0.0.tgz`, `${name}-1.0-py3-none-any.whl`];
    const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
    const versions = { "1.0.0": { ...manifest, homepage: url, dist: { tarball: address + tgz, integrity } } };
    answers.set(`/${name}`, [
      "application/json",
      JSON.stringify({ name, "dist-tags": { latest: "1.0.0" }, versions }),
    ]);
    answers.set(tgz, ["application/octet-stream", tarball]);
    answers.set(`/simple/${name}/`, ["text/html", `<a href="${url}/${whl}">${whl}</a>`]);
    answers.set(`/${whl}`, ["application/octet-stream", wheel(name)]);
  }
  return { url, address, requests, close: () => server.close() };
}
