import { dirname, join, relative } from "node:path";
import { homeFolder } from "../../../callers/home.js";
import { ProbeError } from "../../../support/errors.js";
import { type Derivation, outputPath, parseDerivation } from "../drv/derivation.js";
import { splitStorePath, within } from "../drv/paths.js";
import { readIfPresent } from "../drv/read-file.js";
import type { Nix } from "./run.js";

interface Output {
  derivation: Derivation;
  output: string;
}

/**
 * Reads .drv files and source files. Their names hold a hash of their bytes, so any folder that has
 * one will do. Nix is asked only for those that are not in plain sight.
 */
export class Store {
  private readonly derivations = new Map<string, Promise<Derivation>>();
  private readonly sources = new Map<string, Promise<string>>();
  private readonly inputOutputs = new Map<Derivation, Promise<Map<string, Output>>>();
  private readonly folders = new Set<string>();
  private setting: Promise<string> | undefined;

  constructor(private readonly nix: Nix) {}

  /** A .drv file in any folder. Its inputs may lie beside it. */
  async open(file: string): Promise<Derivation> {
    this.folders.add(dirname(file));
    const text = readIfPresent(file);
    return text === undefined ? this.derivation(file) : parseDerivation(text, file);
  }

  derivation(path: string): Promise<Derivation> {
    return remembered(this.derivations, path, async () => parseDerivation(await this.read(path), path));
  }

  source(path: string): Promise<string> {
    return remembered(this.sources, path, () => this.read(path));
  }

  /** The derivation in `user`'s inputDrvs whose output is or holds `path`. */
  async producer(user: Derivation, path: string): Promise<(Output & { rest: string }) | undefined> {
    const outputs = await remembered(this.inputOutputs, user, () => this.outputsUsedBy(user));
    // A placeholder is one name at the root.
    const top = splitStorePath(path)?.top ?? path.split("/", 2).join("/");
    const [found, rest] = [outputs.get(top), within(top, path)];
    return found === undefined || rest === undefined ? undefined : { ...found, rest };
  }

  private async outputsUsedBy({ inputDrvs }: Derivation): Promise<Map<string, Output>> {
    const byPath = new Map<string, Output>();
    for (const [drvPath, outputs] of inputDrvs) {
      const derivation = await this.derivation(drvPath);
      for (const output of outputs) byPath.set(outputPath(derivation, output), { derivation, output });
    }
    return byPath;
  }

  private async read(path: string): Promise<string> {
    const storeDir = dirname(splitStorePath(path)?.top ?? path);
    const inStore = relative(storeDir, path);
    for (const file of [path, ...[...this.folders].map((folder) => join(folder, inStore))]) {
      const text = readIfPresent(file);
      if (text !== undefined) return text;
    }
    this.setting ??= this.askSetting(path);
    const folder = realFolder(await this.setting, storeDir);
    const text = folder === undefined ? undefined : readIfPresent(join(folder, inStore));
    if (text !== undefined) return text;
    const result = await this.nix.run(["store", "cat"], [path]);
    if (!result.ok) throw new ProbeError(`cannot read ${path} from the store:\n${result.log}`);
    return result.stdout;
  }

  private async askSetting(wanted: string): Promise<string> {
    try {
      const result = await this.nix.run(["show-config"]);
      return (result.ok && /^store = (.*)$/m.exec(result.stdout)?.[1]) || "";
    } catch (error) {
      throw error instanceof ProbeError
        ? new ProbeError(`${wanted} is not on disk\n${error.message}`)
        : error;
    }
  }
}

/** Where a local store keeps its files, by Nix's `store` setting. */
function realFolder(setting: string, storeDir: string): string | undefined {
  const [, scheme, path, query] = /^(local(?::\/\/)?|auto)?(\/[^?]*)?(?:\?(.*))?$/.exec(setting) ?? [];
  const parameters = new URLSearchParams(query?.replaceAll("+", "%2B"));
  // Without /nix, later releases fall back to a store in the home.
  const fallback = join(process.env.XDG_DATA_HOME || join(homeFolder(), ".local/share"), "nix/root");
  const root = parameters.get("root") ?? path ?? (scheme === "auto" ? fallback : undefined);
  return parameters.get("real") ?? (root === undefined ? undefined : join(root, storeDir));
}

function remembered<Key, Value>(known: Map<Key, Value>, key: Key, make: () => Value): Value {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}
