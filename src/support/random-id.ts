/** An id in the form of a UUID. It is unique and no secret, and node:crypto is slow to load. */
export function randomId(): string {
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () =>
    Math.floor(Math.random() * 16).toString(16),
  );
}
