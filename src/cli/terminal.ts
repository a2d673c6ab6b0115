/** Text that a terminal will show and not act on: control and direction characters are spelled out. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A command line for a POSIX shell, in which each word stays one word. */
export function shellLine(words: string[]): string {
  const quoted = (word: string): string => /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  return words.map((word) => {
    const [, flag = "", value = word] = /^(--[a-z-]+=)(.+)$/s.exec(word) ?? [];
    return flag + quoted(value);
  }).join(" ");
}

/** Prints text that may hold a server's words. */
export function say(text: string): void {
  console.log(printable(text));
}
