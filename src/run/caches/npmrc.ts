import type { Host } from "../../support/host.js";
import { bareAddress, folderOf, textAt } from "./lender.js";

/** The user's npm settings: those of their .npmrc, and of their environment, which win. */
export function npmSettingsOf(host: Host): Map<string, string> {
  const fromEnv = Object.entries(host.env).flatMap(([name, value]): [string, string][] =>
    /^npm_config_/i.test(name) && value ? [[name.toLowerCase().replace("npm_config_", ""), value]] : [],
  );
  const file = textAt(folderOf(host, new Map(fromEnv).get("userconfig"), ".npmrc"));
  const fromFile = [...file.matchAll(/^\s*([^\s=;#]+)\s*=\s*["']?(.*?)["']?\s*$/gm)].map(
    ([, name = "", value = ""]): [string, string] => [name, value],
  );
  return new Map([...fromFile, ...fromEnv]);
}

/** An .npmrc that names the registries among `settings`, and holds nothing else. */
export function registriesOnly(settings: ReadonlyMap<string, string>): string {
  return [...settings]
    .filter(([name, url]) => /^(?:@[\w.-]+:)?registry$/.test(name) && bareAddress(url) !== undefined)
    .map(([name, url]) => `${name}=${bareAddress(url)}\n`)
    .join("");
}
