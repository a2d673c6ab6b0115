const MAX_KEY_LENGTH = 30_000;
const MAX_TOTAL_LENGTH = 200_000;
/** What an entry costs besides its text, in characters. */
const ENTRY_COST = 50;

/**
 * Remembers what `read` makes of a piece of CSS, from one mail to the next: nearly all mail shares the likes of
 * `margin:0`, and a sender's mails share whole sheets. It forgets everything when it is full, which bounds its memory.
 */
export function memoize<T>(read: (css: string) => T): (css: string) => T {
  const known = new Map<string, T>();
  let total = 0;
  return (css: string): T => {
    if (css.length > MAX_KEY_LENGTH) return read(css);
    const found = known.get(css);
    if (found !== undefined) return found;
    if (total > MAX_TOTAL_LENGTH) {
      known.clear();
      total = 0;
    }
    total += css.length + ENTRY_COST;
    // A slice would keep the whole mail that it was cut from in memory.
    const copy = ` ${css}`.slice(1);
    const result = read(copy);
    known.set(copy, result);
    return result;
  };
}
