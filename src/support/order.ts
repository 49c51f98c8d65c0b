import { groupBy } from "./maps.js";

/** Those that fit come first, and otherwise the order stays. */
export function preferring<T>(items: readonly T[], fits: (item: T) => boolean): T[] {
  return items.toSorted((a, b) => Number(fits(b)) - Number(fits(a)));
}

export function firstOfEach<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}
