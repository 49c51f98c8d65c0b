import { entryOf } from "../support/json.js";
import type { Option } from "./values.js";

/** The flags that give these values, each with its words. */
export function flagsOf(options: Readonly<Record<string, Option>>, given: object): string[][] {
  return Object.entries(given).flatMap(([name, value]) => {
    const flag = /--[\w-]+/.exec(entryOf(options, name)?.flag ?? "")?.[0];
    if (flag === undefined || value === undefined) return [];
    if (typeof value === "boolean") return value === flag.startsWith("--no-") ? [] : [[flag]];
    return [value]
      .flat()
      .flatMap((one) =>
        typeof one === "object"
          ? Object.entries(one).map(([key, text]) => [flag, `${key}=${text}`])
          : [[flag, String(one)]],
      );
  });
}
