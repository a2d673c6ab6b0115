/** Remembers what `read` makes of each piece of CSS. Make one for each mail, so that no mail outlives its call. */
export function memoize<T>(read: (css: string) => T): (css: string) => T {
  const known = new Map<string, T>();
  return (css: string): T => {
    let result = known.get(css);
    if (result === undefined) known.set(css, result = read(css));
    return result;
  };
}
