import type { Reading } from "../../reading.ts";
import type { Part } from "../archive.ts";
import { fromHex, WHITE } from "../colour.ts";
import { all, below, find, type Node, wordsOf } from "../xml.ts";
import { blockLines } from "./blocks.ts";
import { Numbering } from "./numbering.ts";
import { A4, type Scope } from "./scope.ts";
import { isOn, Styles } from "./styles.ts";

function textOf(container: Node | undefined, scope: Scope): string {
  return [...blockLines(container, scope)].join("\n").trim();
}

/** Word keeps a header for the first page and one for even pages even while they are switched off. */
function showMargins(kind: "Header" | "Footer", sections: Node[], settings: Node | undefined, scope: Scope): void {
  const [on, off] = [new Set<Part>(), new Set<Part>()];
  for (const section of sections) {
    for (const { attributes: { id, type } } of all(section, `${kind.toLowerCase()}Reference`)) {
      const part = scope.part.byId(id);
      const isOff = type === "first"
        ? !isOn(find(section, "titlePg"))
        : type === "even" && !isOn(find(settings, "evenAndOddHeaders"));
      if (part) (isOff ? off : on).add(part);
    }
  }
  for (const part of off.difference(on)) scope.reading.hide(wordsOf(part.root));
  for (const text of new Set([...on].map((part) => textOf(part.root, { ...scope, part })))) {
    if (text !== "") scope.reading.show(`[${kind}] ${text}`);
  }
}

/** A note that no shown text refers to is not displayed. */
function showNotes(kind: "footnote" | "endnote" | "comment", scope: Scope): void {
  for (const part of scope.part.related(`${kind}s`)) {
    for (const note of all(part.root, kind)) {
      const mark = scope.references.get(`${kind} ${note.attributes.id}`);
      if (mark) {
        scope.reading.show(`${mark}: ${kind === "comment" ? "Comment: " : ""}${textOf(note, { ...scope, part })}`);
      } else scope.reading.hide(wordsOf(note));
    }
  }
}

/** Shows a Word document as it reads with its tracked changes accepted: header, body, notes and footer. */
export function readDocument(main: Part, reading: Reading): void {
  const body = find(main.root, "body");
  const settings = main.related("settings")[0]?.root;
  const sections = below(body, "sectPr");
  const { w, h } = find(sections.at(-1), "pgSz")?.attributes ?? {};
  const paper = isOn(find(settings, "displayBackgroundShape")) &&
    fromHex(find(main.root, "background")?.attributes.color);
  const scope: Scope = {
    reading,
    styles: new Styles(main),
    numbering: new Numbering(main),
    pageSize: Math.max(Number(w), Number(h)) / 20 || A4,
    references: new Map(),
    part: main,
    back: [paper || WHITE],
    inherited: [],
  };
  showMargins("Header", sections, settings, scope);
  for (const line of blockLines(body, scope)) reading.show(line);
  reading.show("");
  for (const kind of ["footnote", "endnote", "comment"] as const) showNotes(kind, scope);
  showMargins("Footer", sections, settings, scope);
}
