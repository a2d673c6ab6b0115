import type { Attachment, Message } from "../../../backend/inbox.ts";
import { TELLING_HEADERS } from "../message_wire.ts";
import type { Requester } from "../request.ts";
import { entity, path } from "../wire.ts";

/** A file's content, and its character set where one is declared. */
export interface Content {
  bytes: Uint8Array;
  charset?: string;
}

const MAX_HEADER_LENGTH = 200_000;

async function fetchRaw(request: Requester, { id }: Message): Promise<string> {
  const { raw } = await request({
    path: path`/api/inbox/v1/messages/${id}/raw`,
    read: (body) => entity(body, "a raw message", "raw"),
  });
  return raw;
}

/** About how many bytes a mail has. Reloop gives the raw mail only whole, so this is what any look at it costs. */
export function weightOf({ text = "", html = "", attachments }: Message): number {
  return attachments.reduce((sum, { size = 0 }) => sum + size, text.length + html.length);
}

/** The headers that tell automatic mail, most of which Reloop keeps only in the raw mail. The topmost of each counts. */
export async function headersFromRaw(request: Requester, message: Message): Promise<Record<string, string>> {
  const [head = ""] = (await fetchRaw(request, message)).slice(0, MAX_HEADER_LENGTH).split(/\r?\n\r?\n/, 1);
  const { default: PostalMime, decodeWords } = await import("postal-mime");
  const headers = await PostalMime.parse(head).then((mail) => mail.headers, () => []);
  const telling = headers.filter(({ key }) => TELLING_HEADERS.includes(key)).reverse();
  return Object.fromEntries(telling.map(({ key, value }) => [key, decodeWords(value)]));
}

/** An attachment as the raw mail has it, or undefined when it is not there. */
export async function fileFromRaw(
  request: Requester,
  message: Message,
  { id, filename }: Attachment,
): Promise<Content | undefined> {
  const raw = await fetchRaw(request, message);
  const { parseMail } = await import("../../../files/mime.ts");
  const files = await parseMail(new TextEncoder().encode(raw)).then((mail) => mail.files, () => []);
  const isNamesake = (file: { filename: string }): boolean => file.filename === filename;
  const file = files.filter(isNamesake)[message.attachments.filter(isNamesake).findIndex((each) => each.id === id)];
  return file && { bytes: file.bytes, charset: file.charset };
}
