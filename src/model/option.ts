import type { Schema } from "../support/schema.js";

/** `flag` is as commander takes it. An option without one is for programs alone. */
export type Option<T = unknown> = Schema<T> & { description: string; flag?: string };

export function option<T>(schema: Schema<T>, description: string, flag?: string): Option<T> {
  return { ...schema, description, ...(flag !== undefined && { flag }) };
}
