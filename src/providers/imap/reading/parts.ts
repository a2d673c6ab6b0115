import type { FetchBodyPartQuery, FetchMessageObject as Row } from "imapflow";
import type { Attachment } from "../../../backend/message.ts";
import { isMultipart, nameOf, type Part, sectionOf } from "../../../files/parts/layout.ts";
import type { Ahead } from "../session/client.ts";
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

/** Mails that need the same parts, which one command can fetch. */
interface Alike {
  uids: number[];
  bodyParts: FetchBodyPartQuery[];
}

type Contents = Map<number, Row["bodyParts"]>;

/** More mails than a digest has could make a command too long. */
const MOST_AT_ONCE = 25;

function commandFor({ uids, bodyParts }: Alike): string {
  const items = bodyParts.map(({ key, maxLength }) =>
    `BODY.PEEK[${key.toUpperCase()}]${maxLength ? `<0.${maxLength}>` : ""}`
  );
  return `UID FETCH ${uids.join(",")} (UID ${items.join(" ")})`;
}

/**
 * Sends every command before the first is answered. It leaves out the mails of one that failed or was overtaken, since
 * a server may give empty or partial text before it reports a failure.
 */
async function fetchAtOnce(connection: Connection, groups: Alike[]): Promise<Contents> {
  const { uids, bodyParts } = groups.at(-1)!;
  const { client } = connection;
  const ahead = groups.slice(0, -1).map((group): Ahead & Alike => ({ ...group, line: commandFor(group) }));
  client.ahead = [...ahead];
  const rows = await connection.done(client.fetchAll(uids, { uid: true, bodyParts }, { uid: true }))
    .finally(() => client.ahead = []);
  const done = new Set([...uids, ...ahead.flatMap((one) => one.isDone ? one.uids : [])]);
  return new Map(rows.flatMap(({ uid, bodyParts }) => bodyParts && done.has(uid) ? [[uid, bodyParts]] : []));
}

/** Some parts of mails of the open folder, by UID and section, with one command for each arrangement of parts. */
export async function fetchParts(
  connection: Connection,
  wanted: { row: Row; parts: FetchBodyPartQuery[] }[],
): Promise<Contents> {
  const groups = [...Map.groupBy(wanted, ({ parts }) => JSON.stringify(parts)).values()]
    .map((alike): Alike => ({ uids: alike.map(({ row }) => row.uid), bodyParts: alike[0]!.parts }))
    .filter(({ bodyParts }) => bodyParts.length > 0);
  const isAtOnce = groups.length > 1 && wanted.length <= MOST_AT_ONCE && connection.client.takesCommandsAhead;
  const contents: Contents = isAtOnce ? await fetchAtOnce(connection, groups) : new Map();
  for (const { uids, bodyParts } of groups) {
    const lacking = uids.filter((uid) => !bodyParts.every(({ key }) => contents.get(uid)?.has(key.toLowerCase())));
    for (const row of await connection.fetch(lacking, { bodyParts })) contents.set(row.uid, row.bodyParts);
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
