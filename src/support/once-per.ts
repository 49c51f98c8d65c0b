/** Works out each object's result once, however often it is asked for. */
export function oncePer<Key extends object, Result>(workOut: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, workOut(key));
    return results.get(key) as Result;
  };
}
