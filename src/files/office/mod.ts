// Office files are not drawn, so their readers miss some things:
// - In Word, text that overflows its box is kept. So is text under a floating shape, unless that is an opaque rectangle
//   over its whole paragraph. White text on such a shape is kept only in the shape and in that paragraph.
// - In Excel, a conditional format hides a cell only if its rule compares with a constant. The short date is ISO.
// - In OpenDocument, what a condition hides is taken as it was saved, and a chart's dates are serial numbers.
// - Pictures and newer charts, such as waterfalls, are not shown. SmartArt gives only its text.
import { CannotRead } from "../limits.ts";
import type { Reading } from "../reading.ts";
import { Archive, type Part } from "./archive.ts";
import { readDocument } from "./docx/mod.ts";
import { readPresentation } from "./pptx.ts";
import { readWorkbook } from "./xlsx/mod.ts";

/** The reader for each root element of a file's main part. */
const READERS = new Map<string, (main: Part, reading: Reading) => void>([
  ["document", readDocument],
  ["workbook", readWorkbook],
  ["presentation", readPresentation],
]);

/** Shows what a person would see of a Word, Excel or PowerPoint file. Its content tells which it is. */
export function readOffice(bytes: Uint8Array, reading: Reading): void {
  const archive = new Archive(bytes);
  const [main] = archive.part("/").related("officeDocument");
  const cutShort = main?.readAsMain();
  const read = READERS.get(main?.root?.name ?? "");
  if (!main || !read) throw new CannotRead("it is not a DOCX, XLSX or PPTX file");
  read(main, reading);
  for (const { text } of archive.part("/docProps/core.xml").root?.children ?? []) reading.judge(text);
  if (cutShort) throw cutShort;
}
