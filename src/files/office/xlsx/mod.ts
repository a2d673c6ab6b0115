import { MAX_TEXT_LENGTH } from "../../limits.ts";
import { oneLine } from "../../line.ts";
import type { Reading } from "../../reading.ts";
import type { Part } from "../archive.ts";
import { all, find, isTrue, type Node } from "../xml.ts";
import { type Book, plainText, stretchesOf } from "./cells.ts";
import { hideSheet, showSheet } from "./sheet.ts";
import { Styles } from "./styles.ts";

/** Excel's own limit. */
const MAX_NAME_LENGTH = 31;
/** More than the text of a file can show. Excel lists the strings in the order in which its cells first use them. */
const MOST_SHARED = { stretches: 400_000, characters: 2 * MAX_TEXT_LENGTH };

/** They are kept for the whole reading, so of a long list only the start is read. */
function sharedStrings(workbook: Part, styles: Styles): Pick<Book, "strings" | "hasAllStrings"> {
  const strings: Book["strings"] = [];
  let [stretches, characters] = [0, 0];
  const isFull = (): boolean => stretches > MOST_SHARED.stretches || characters > MOST_SHARED.characters;
  workbook.related("sharedStrings")[0]?.stream({
    name: "si",
    take(node): void {
      const string = stretchesOf(node, styles);
      strings.push(string.length === 1 ? string[0]!.text : string);
      stretches += string.length;
      characters += plainText(string).length;
    },
    isFull,
    isDone: isFull,
  });
  return { strings, hasAllStrings: !isFull() };
}

/** A summary often comes after the sheet that is too large, and must not seem to be absent. */
function nameUnread(sheets: Node[], reading: Reading): void {
  const names = sheets.filter(({ attributes: { state = "visible" } }) => state === "visible")
    .map(({ attributes: { name } }) => oneLine(name, MAX_NAME_LENGTH));
  if (names.length > 0) reading.show(`\n[Sheets that were not read: ${names.join(", ")}]`);
}

/** Shows each visible sheet of a workbook under its name. */
export function readWorkbook(workbook: Part, reading: Reading): void {
  const styles = new Styles(workbook);
  const isFrom1904 = isTrue(find(workbook.root, "workbookPr")?.attributes.date1904);
  const book: Book = { reading, styles, isFrom1904, ...sharedStrings(workbook, styles) };

  const hidden: Part[] = [];
  const sheets = all(find(workbook.root, "sheets"), "sheet");
  for (const [index, { attributes: { id, name, state = "visible" } }] of sheets.entries()) {
    const part = workbook.byId(id);
    reading.judge(name);
    if (part && state !== "visible") hidden.push(part);
    if (!part || state !== "visible") continue;
    try {
      showSheet(part, oneLine(name, MAX_NAME_LENGTH), book);
    } catch (error) {
      if (!reading.isEmpty) nameUnread(sheets.slice(index + 1), reading);
      throw error;
    }
    reading.show("");
  }
  // Last, so that a large hidden sheet cannot use up the limits before the visible ones are read.
  for (const part of hidden) hideSheet(part, book);
}
