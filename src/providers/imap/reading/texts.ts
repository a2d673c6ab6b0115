import type { FetchBodyPartQuery, FetchMessageObject as Row } from "imapflow";
import { isInsert } from "../../../files/labels.ts";
import { layoutOf, type Part, sectionOf } from "../../../files/parts/layout.ts";
import { wrappersIn } from "../../../files/parts/unwrap.ts";
import type { Connection } from "../session/connection.ts";
import type { Source } from "./outline.ts";
import { attachmentOf, fetchParts, structureOf } from "./parts.ts";

const MEGABYTE = 1024 * 1024;
/** How much encoded text is fetched for a mail in a list, and for a mail by itself. */
export const TEXT_BYTES = { listed: MEGABYTE, whole: 12 * MEGABYTE };
/** Clients put an invitation in twice. Any further ones are fetched when they are asked for. */
const MAX_INSERTS = 3;

/** A mail as it has come from the server. */
export interface Fetched extends Source {
  row: Row;
  /** The parts that hold its text. */
  texts: Part[];
  /** By section, and still encoded. */
  contents: Map<string, Uint8Array>;
  /** The sections of which only the start has come. */
  cut: Set<string>;
}

function planFor(row: Row, textBytes: number): { row: Row; texts: Part[]; parts: FetchBodyPartQuery[] } {
  const root = row.bodyStructure && structureOf(row.bodyStructure);
  const layout = layoutOf(root);
  const texts = [...layout.texts, ...root ? wrappersIn(root) : []];
  const share = Math.floor(textBytes / texts.length);
  const inserts = layout.files.filter((file) => !texts.includes(file) && isInsert(attachmentOf(file)));
  const parts = [
    // A server gives no size for a multipart.
    ...texts.map((text) => ({ key: sectionOf(text), maxLength: (text.size ?? Infinity) > share ? share : undefined })),
    ...inserts.slice(0, MAX_INSERTS).map((file) => ({ key: sectionOf(file) })),
  ];
  return { row, texts, parts };
}

/** Adds the text to outlines from the open folder. */
export async function fetchTexts(
  connection: Connection,
  source: Source,
  rows: Row[],
  textBytes: number,
): Promise<Fetched[]> {
  const plans = rows.map((row) => planFor(row, textBytes));
  const fetched = await fetchParts(connection, plans);
  // A mail is kept even if its parts did not come. Cyrus garbles its answer for a very deeply nested one.
  return plans.map(({ row, texts, parts }) => {
    const contents = fetched.get(row.uid) ?? new Map<string, Uint8Array>();
    const cut = parts.filter(({ key, maxLength = Infinity }) => (contents.get(key)?.length ?? 0) >= maxLength);
    return { ...source, row, texts, contents, cut: new Set(cut.map(({ key }) => key)) };
  });
}
