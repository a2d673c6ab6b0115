import type { FetchBodyPartQuery, FetchMessageObject as Row } from "imapflow";
import type { Attachment } from "../../../backend/message.ts";
import { isMultipart, nameOf, type Part, sectionOf } from "../../../files/parts/layout.ts";
import type { Connection } from "../session/connection.ts";

const BASE64_LINE_BYTES = 78;

/** What the part is called when its sender gave it no name. */
const USUAL_NAMES: Record<string, string> = {
  "text/calendar": "invitation.ics",
  "message/rfc822": "message.eml",
  "message/delivery-status": "delivery-status.txt",
  "text/rfc822-headers": "headers.txt",
};

/**
 * A BODYSTRUCTURE without the empty part that a server makes up for a multipart in which it finds none, as when the
 * boundary is wrong. Such a multipart is fetched whole, which for the mail itself is the section `text`.
 */
export function structureOf(node: Part): Part {
  if (!isMultipart(node)) return node;
  const [first, ...others] = node.childNodes ?? [];
  const isMadeUp = (child: Part): boolean =>
    child.type === "text/plain" && child.size === 0 && !child.disposition && !nameOf(child);
  return !first || (others.length === 0 && isMadeUp(first))
    ? { ...node, part: node.part ?? "text", childNodes: [] }
    : { ...node, childNodes: [first, ...others].map(structureOf) };
}

/** Some parts of mails of the open folder, by UID and section, with one command for each arrangement of parts. */
export async function fetchParts(
  connection: Connection,
  wanted: { row: Row; parts: FetchBodyPartQuery[] }[],
): Promise<Map<number, Row["bodyParts"]>> {
  const contents = new Map<number, Row["bodyParts"]>();
  for (const alike of Map.groupBy(wanted, ({ parts }) => JSON.stringify(parts)).values()) {
    const bodyParts = alike[0]!.parts;
    const uids = alike.map(({ row }) => row.uid);
    if (bodyParts.length === 0) continue;
    for (const row of await connection.fetch(uids, { bodyParts })) contents.set(row.uid, row.bodyParts);
  }
  return contents;
}

/** The server gives only the encoded size. For base64 in the usual lines of 76, this is within three bytes. */
function decodedSize({ size, encoding, content, isCut }: Part): number | undefined {
  if (content && !isCut) return content.length;
  if (size === undefined || encoding !== "base64") return size;
  return Math.floor((size - 2 * Math.floor(size / BASE64_LINE_BYTES)) * 3 / 4);
}

/** A file as the tools list it. */
export function attachmentOf(node: Part): Attachment {
  return {
    id: sectionOf(node),
    filename: nameOf(node) ?? USUAL_NAMES[node.type] ?? "unnamed",
    contentType: node.type,
    size: decodedSize(node),
    contentId: node.id?.replace(/^\s*<|>\s*$/g, "") || undefined,
    inline: (node.type.startsWith("image/") && node.id !== undefined && node.disposition !== "attachment") || undefined,
  };
}
