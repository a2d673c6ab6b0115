import type { FetchBodyPartQuery, FetchMessageObject as Row } from "imapflow";
import { isInsert } from "../../../files/labels.ts";
import type { Connection } from "../session/connection.ts";
import type { Source } from "./outline.ts";
import { attachmentOf, type Layout, layoutOf, sectionOf } from "./parts.ts";

const MEGABYTE = 1024 * 1024;
/** How much encoded text is fetched for a mail in a list, and for a mail by itself. */
export const TEXT_BYTES = { listed: MEGABYTE, whole: 12 * MEGABYTE };
/** Clients put an invitation in twice. Any further ones are fetched when they are asked for. */
const MAX_INSERTS = 3;

/** A mail as it has come from the server. */
export interface Fetched extends Source {
  row: Row;
  layout: Layout;
  /** By section, and still encoded. */
  contents: Map<string, Uint8Array>;
  isCut: boolean;
}

function partsToFetch({ texts, files }: Layout, textBytes: number): FetchBodyPartQuery[] {
  const share = Math.floor(textBytes / texts.length);
  const inserts = files.filter((file) => isInsert(attachmentOf(file))).slice(0, MAX_INSERTS);
  return [
    ...texts.map((text) => ({ key: sectionOf(text), maxLength: (text.size ?? 0) > share ? share : undefined })),
    ...inserts.map((file) => ({ key: sectionOf(file) })),
  ];
}

/** Adds the text to outlines from the open folder, with one command for each arrangement of text parts. */
export async function fetchTexts(
  connection: Connection,
  source: Source,
  rows: Row[],
  textBytes: number,
): Promise<Fetched[]> {
  const plans = rows.map((row) => {
    const layout = layoutOf(row.bodyStructure);
    return { row, layout, parts: partsToFetch(layout, textBytes) };
  });
  const contents = new Map<number, Row["bodyParts"]>();
  for (const alike of Map.groupBy(plans, ({ parts }) => JSON.stringify(parts)).values()) {
    const bodyParts = alike[0]!.parts;
    const uids = alike.map(({ row }) => row.uid);
    if (bodyParts.length === 0) continue;
    for (const row of await connection.fetch(uids, { bodyParts })) contents.set(row.uid, row.bodyParts);
  }
  // A mail is kept even if its parts did not come. Cyrus garbles its answer for a very deeply nested one.
  return plans.map(({ row, layout, parts }) => {
    const isCut = parts.some(({ maxLength }) => maxLength !== undefined);
    return { ...source, row, layout, contents: contents.get(row.uid) ?? new Map(), isCut };
  });
}
