import { CannotRead } from "../limits.ts";
import { Archive } from "../office/archive.ts";
import { WHITE } from "../office/colour.ts";
import { A4 } from "../office/docx/scope.ts";
import { all, below, find, type Node } from "../office/xml.ts";
import { XmlReader } from "../office/xml_reader.ts";
import type { Reading } from "../reading.ts";
import type { BodyReader, Masters } from "./body.ts";
import { Lists } from "./lists.ts";
import { Repeats, type Scope } from "./scope.ts";
import { SheetReader } from "./sheets.ts";
import { SlideReader } from "./slides.ts";
import { Styles } from "./styles.ts";
import { GROUP } from "./tables.ts";
import { TextReader } from "./text.ts";

/** The reader for each element that a file's body can have. */
const READERS = new Map<string, new (scope: Scope, masters: Masters) => BodyReader>([
  ["text", TextReader],
  ["spreadsheet", SheetReader],
  ["presentation", SlideReader],
  ["drawing", SlideReader],
]);

/** Whether an element is read a child at a time, since it can hold most of a file. */
function isContainer(name: string, kind: string): boolean {
  return kind === "spreadsheet" ? name === "table" || GROUP.test(name) : name === "section";
}

function readerFor(kind: string, content: Node | undefined, archive: Archive, reading: Reading): BodyReader {
  const Reader = READERS.get(kind);
  if (!Reader) throw new CannotRead("it is not a text, spreadsheet, presentation or drawing");
  const root = archive.part("/styles.xml").root;
  const [common, masterStyles] = [find(root, "styles"), find(root, "master-styles")];
  const layers = below(masterStyles, "layer").filter(({ attributes }) =>
    /^(?:none|printer)$/.test(attributes.display ?? "")
  );
  return new Reader({
    reading,
    archive,
    styles: new Styles(common, find(content, "automatic-styles")),
    lists: new Lists(find(common, "outline-style")),
    repeats: new Repeats(),
    pageSize: A4,
    hiddenLayers: new Set(layers.map(({ attributes }) => attributes.name ?? "")),
    deletions: { all: new Set(), open: new Set() },
    back: [WHITE],
    look: {},
  }, {
    pages: new Map(all(masterStyles, "master-page").map((page) => [page.attributes.name, page])),
    styles: new Styles(common, find(root, "automatic-styles")),
  });
}

/** Shows what a person would see of an OpenDocument text, spreadsheet or presentation. Its content tells which it is. */
export function readOpenDocument(bytes: Uint8Array, reading: Reading): void {
  const archive = new Archive(bytes, new XmlReader(true));
  if (below(archive.borrow("/META-INF/manifest.xml"), "encryption-data").length > 0) {
    throw new CannotRead("it is encrypted with a password");
  }
  // Parsed before the content, so that its memory is counted: it decides what is hidden.
  void archive.part("/styles.xml").root;
  let reader: BodyReader | undefined;
  try {
    const root = archive.parse("/content.xml", {
      outlet: {
        takes: (name, [_top, _content, body, kind]) =>
          body?.name === "body" && kind !== undefined && !isContainer(name, kind.name),
        take(node, [_top, content, _body, kind, ...around]): void {
          (reader ??= readerFor(kind!.name, content, archive, reading)).take(node, around);
        },
      },
    });
    if (!find(root, "body")) throw new CannotRead("it is damaged");
  } finally {
    reader?.finish();
  }
  for (const { text } of find(archive.borrow("/meta.xml"), "meta")?.children ?? []) reading.judge(text);
}
