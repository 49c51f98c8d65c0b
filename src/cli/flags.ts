import { type Command, Option as Flag } from "commander";
import type { Option } from "../model/option.js";
import { environmentOf } from "../support/assignments.js";
import { ProbeError } from "../support/errors.js";
import type { ObjectOf, Schema } from "../support/schema.js";

type Options = Readonly<Record<string, Option>>;

/** Gives the command a flag for each option that has one, but for those that it has already. */
export function addFlags(command: Command, options: Options): Command {
  for (const option of Object.values(options)) {
    if (option.flag === undefined || command.options.some(({ flags }) => flags === option.flag)) continue;
    const flag = new Flag(option.flag, option.description);
    const repeats = option.type === "array" || option.type === "object";
    flag.description = `${flag.negate ? "do not " : ""}${option.description}${repeats ? "; repeatable" : ""}`;
    // For the help alone: the schema refuses a wrong one.
    flag.argChoices = option.enum?.map(String);
    if (flag.required) flag.argParser((text, earlier: unknown) => parsed(text, option, flag, earlier));
    command.addOption(flag);
  }
  return command;
}

export function formatFlag(formats: readonly string[]): Flag {
  return new Flag("--format <format>", "the report on stdout").choices(formats).default("text");
}

/** The options that were given as flags. The function that takes them checks their values. */
export function givenOptions<O extends Options>(command: Command, options: O): ObjectOf<O> {
  const entries = Object.entries(options).flatMap(([name, { flag }]) => {
    const key = flag === undefined ? "" : new Flag(flag).attributeName();
    return command.getOptionValueSource(key) === "cli" ? [[name, command.getOptionValue(key)]] : [];
  });
  return Object.fromEntries(entries);
}

function parsed(text: string, schema: Schema, flag: Flag, earlier?: unknown): unknown {
  if (schema.items !== undefined)
    return [...((earlier as unknown[]) ?? []), parsed(text, schema.items, flag)];
  if (schema.type === "object") {
    if (text.indexOf("=") < 1) throw new ProbeError(`${flag.long} takes NAME=VALUE, not "${text}"`);
    return { ...(earlier as object), ...environmentOf(text) };
  }
  const isNumber =
    (schema.type === "number" || schema.type === "integer") && /^(?:\d+\.?\d*|\.\d+)$/.test(text);
  return isNumber ? Number(text) : text;
}
