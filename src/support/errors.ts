/** No verdict could be given: wrong usage, bad input or a failed control. The command exits 2. */
export class ProbeError extends Error {
  override readonly name = "ProbeError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
