import { join } from "node:path";
import { parse, stringify } from "smol-toml";
import { attempt } from "../../support/errors.js";
import type { Host } from "../../support/host.js";
import { isJsonObject, type JsonObject } from "../../support/json.js";
import { bareAddress, folderOf, textAt } from "./lender.js";

export function uvSettingsOf(host: Host): JsonObject {
  const { UV_CONFIG_FILE: chosen, XDG_CONFIG_HOME: configs } = host.env;
  const file = folderOf(host, chosen, join(configs || ".config", "uv/uv.toml"));
  return attempt(() => parse(textAt(file)) as JsonObject) ?? {};
}

/** A uv.toml that names the user's indexes and holds nothing else, if they have chosen any. */
export function indexesOnly(host: Host): string | undefined {
  const { env } = host;
  const settings = uvSettingsOf(host);
  const listed = [settings.index].flat().filter(isJsonObject);
  const extras = [
    ...`${env.UV_INDEX ?? ""} ${env.UV_EXTRA_INDEX_URL ?? ""}`.split(/\s+/),
    ...listed.filter((index) => !index.default && !index.explicit).map(({ url }) => url),
    ...[settings["extra-index-url"]].flat(),
  ];
  const main =
    env.UV_DEFAULT_INDEX ||
    env.UV_INDEX_URL ||
    listed.find((index) => index.default)?.url ||
    settings["index-url"];
  const index = [...extras, main].flatMap((given, at) => {
    const url = bareAddress(String(given).replace(/^[\w.-]+=/, ""));
    return url === undefined ? [] : { url, default: at === extras.length };
  });
  return index.length === 0 ? undefined : stringify({ index });
}
