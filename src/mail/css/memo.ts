/** The value for `key`, which is created and stored if `cache` has none. */
export function cached<K, V>(cache: Map<K, V>, key: K, create: (key: K) => V): V {
  let value = cache.get(key);
  if (value === undefined) {
    value = create(key);
    cache.set(key, value);
  }
  return value;
}

/** Remembers what `read` makes of each piece of CSS. Make one for each mail, so that no mail outlives its call. */
export function memoize<T>(read: (css: string) => T): (css: string) => T {
  const known = new Map<string, T>();
  return (css) => cached(known, css, read);
}
