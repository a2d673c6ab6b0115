import { CannotRead, MAX_XML_ELEMENTS } from "../../limits.ts";
import { oneLine } from "../../line.ts";
import type { Reading } from "../../reading.ts";
import type { Part } from "../archive.ts";
import { all, find, isTrue } from "../xml.ts";
import { type Book, type Stretch, stretchesOf } from "./cells.ts";
import { hideSheet, showSheet } from "./sheet.ts";
import { Styles } from "./styles.ts";

/** Excel's own limit. */
const MAX_NAME_LENGTH = 31;

/** They are kept for the whole reading, so they count as elements in memory do. */
function sharedStrings(workbook: Part, styles: Styles): Stretch[][] {
  const strings: Stretch[][] = [];
  let held = 0;
  workbook.related("sharedStrings")[0]?.stream({
    name: "si",
    take(node): void {
      strings.push(stretchesOf(node, styles));
      held += strings.at(-1)!.length;
      if (held > MAX_XML_ELEMENTS) throw new CannotRead("it is too complex");
    },
  });
  return strings;
}

/** Shows each visible sheet of a workbook under its name. */
export function readWorkbook(workbook: Part, reading: Reading): void {
  const styles = new Styles(workbook);
  const strings = sharedStrings(workbook, styles);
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
