/** The lines of a Markdown table for the rows that hold anything, without the columns that hold nothing. */
export function* tableLines(rows: ReadonlyMap<number, string>[]): Generator<string> {
  const filled = rows.map((cells) => new Map([...cells].filter(([, text]) => text.trim() !== "")))
    .filter(({ size }) => size > 0);
  const columns = [...new Set(filled.flatMap((cells) => [...cells.keys()]))].sort((one, other) => one - other);
  for (const [index, cells] of filled.entries()) {
    if (columns.length === 1) {
      yield* cells.values();
      continue;
    }
    const texts = columns.map((column) => cells.get(column)?.trim().replace(/\s+/g, " ").replaceAll("|", "\\|") ?? "");
    // A row may end early, but the first one sets how many columns there are.
    while (index > 0 && texts.at(-1) === "") texts.pop();
    yield `| ${texts.join(" | ")} |`;
    if (index === 0) yield `${"|-".repeat(columns.length)}|`;
  }
}

/** A Markdown link, or the bare text where there is no address or the text is the address. */
export function linked(text: string, url: string | undefined): string {
  if (!url || text.trim() === "" || url.replace(/^mailto:|\/$/g, "") === text.trim().replace(/\/$/, "")) return text;
  return `[${text}](${url})`;
}

/** Text with a line through it, which withdraws it. */
export function struck(text: string): string {
  return text.trim() === "" ? text : `~~${text}~~`;
}
