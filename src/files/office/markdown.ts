import { MAX_TEXT_LENGTH, tooMuchText } from "../limits.ts";

/** The lines of a Markdown table for the rows that hold anything, without the columns that hold nothing. */
export function* tableLines(rows: ReadonlyMap<number, string>[]): Generator<string> {
  const filled = rows.map((cells) => new Map([...cells].filter(([, text]) => text.trim() !== "")))
    .filter(({ size }) => size > 0);
  const columns = [...new Set(filled.flatMap((cells) => [...cells.keys()]))].sort((one, other) => one - other);
  const places = new Map(columns.map((column, place) => [column, place]));
  for (const [index, cells] of filled.entries()) {
    if (columns.length === 1) {
      yield* cells.values();
      continue;
    }
    // A row may end early, but the first one sets how many columns there are.
    const texts = new Array<string>(index === 0 ? columns.length : 0);
    for (const [column, text] of cells) {
      texts[places.get(column)!] = text.trim().replace(/\s+/g, " ").replaceAll("|", "\\|");
    }
    yield `| ${texts.join(" | ")} |`;
    if (index === 0) yield `${"|-".repeat(columns.length)}|`;
  }
}

/** Lines that are kept before they are shown. A wide, sparse table makes far more text than its file holds. */
export function gathered(lines: Iterable<string>): string[] {
  let length = 0;
  return Array.from(lines, (line) => {
    if ((length += line.length) > MAX_TEXT_LENGTH) throw tooMuchText();
    return line;
  });
}

/** A link's target, if it is a web or mail address. */
export function webAddress(target: string = ""): string | undefined {
  return /^(?:https?|mailto):\S{1,2000}$/i.exec(target)?.[0];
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
