import { oneLine } from "../../line.ts";
import type { Reading } from "../../reading.ts";
import type { Part } from "../archive.ts";
import { all, find, isTrue } from "../xml.ts";
import { type Book, type Stretch, stretchesOf } from "./cells.ts";
import { hideSheet, showSheet } from "./sheet.ts";
import { Styles } from "./styles.ts";

/** Excel's own limit. */
const MAX_NAME_LENGTH = 31;

/** Shows each visible sheet of a workbook under its name. */
export function readWorkbook(workbook: Part, reading: Reading): void {
  const styles = new Styles(workbook);
  const strings: Stretch[][] = [];
  workbook.related("sharedStrings")[0]?.stream({ name: "si", take: (node) => strings.push(stretchesOf(node, styles)) });
  const isFrom1904 = isTrue(find(workbook.root, "workbookPr")?.attributes.date1904);
  const book: Book = { reading, styles, strings, isFrom1904 };

  const hidden: Part[] = [];
  for (const { attributes: { id, name, state = "visible" } } of all(find(workbook.root, "sheets"), "sheet")) {
    const part = workbook.byId(id);
    reading.judge(name);
    if (part && state !== "visible") hidden.push(part);
    if (!part || state !== "visible") continue;
    reading.show(`## ${oneLine(name, MAX_NAME_LENGTH)}`);
    showSheet(part, book);
    reading.show("");
  }
  // Last, so that a large hidden sheet cannot use up the limits before the visible ones are read.
  for (const part of hidden) hideSheet(part, book);
}
