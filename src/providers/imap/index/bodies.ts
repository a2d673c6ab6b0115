// The two ways to learn what a mail's text holds: to ask the server, and to read it.
import type { Message } from "../../../backend/message.ts";
import { decodeBody } from "../reading/decode.ts";
import type { Source } from "../reading/outline.ts";
import { fetchTexts } from "../reading/texts.ts";
import type { Connection } from "../session/connection.ts";

/** A mail's text, decoded and as it is stored. */
export interface Body extends Pick<Message, "text" | "html"> {
  uid: number;
  stored: Uint8Array[];
}

/** Those of `uids` in the open folder in whose text the server finds any of the words. */
export function searchBodies(connection: Connection, uids: number[], words: string[]): Promise<number[]> {
  // In quotes, a word cannot be one of Gmail's operators.
  const or = words.map((word) => connection.hasLabels ? { gmraw: `"${word}"` } : { body: word });
  return connection.searchAmong(uids, or.length === 1 ? or[0] : { or });
}

/** The first `bytes` of the text of those of `uids` that the open folder holds. */
export async function readBodies(
  connection: Connection,
  source: Source,
  uids: number[],
  bytes: number,
): Promise<Body[]> {
  const fetched = await fetchTexts(connection, source, await connection.fetch(uids, { bodyStructure: true }), bytes);
  return await Promise.all(fetched.map(async ({ row: { uid, bodyStructure }, contents, cut }) => ({
    uid,
    stored: [...contents.values()],
    ...bodyStructure && await decodeBody(bodyStructure, contents, cut),
  })));
}
