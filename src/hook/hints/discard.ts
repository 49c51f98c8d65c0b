const OPENING = /^\s*(?:set\s+[-+][\w\s-]*)?$/;
const ONE_SCRIPT = /^(?:(?:ba|z|da)?sh )?[\w"${}/.~@+-]+$/;
const DISCARD = /^\s*(?:\[ -t 0 \] \|\| )?cat ?> ?\/dev\/null\s*(?:;|$)/;

/** The hook's first act is to throw its event away, so nothing in an event can change what it does. */
export function discardsEvent([command = "", ...script]: readonly string[]): boolean {
  if (DISCARD.test(command)) return true;
  const first = script.find((line) => !OPENING.test(line));
  return (command === "" || ONE_SCRIPT.test(command)) && DISCARD.test(first ?? "");
}
