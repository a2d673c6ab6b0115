import type { ShapedMessage, ShapeOptions } from "../mail/mod.ts";
import { readBody } from "./body.ts";
import type { Letter, Opened, Packed } from "./containers/types.ts";
import { isInsert } from "./labels.ts";
import { CannotRead, MAX_DECODED_BYTES, megabytes } from "./limits.ts";
import { oneLine, someOf } from "./line.ts";
import { bodyInputOf, parseMail } from "./mime.ts";
import type { FileLabel } from "./types.ts";

const MAX_LISTED = 20;

function list(items: string[]): string {
  return someOf(items.map((item) => oneLine(item, 254)), MAX_LISTED);
}

/** The files and text of a mail in the usual format. */
export async function openMail(bytes: Uint8Array): Promise<Opened> {
  const mail = await parseMail(bytes.subarray(0, MAX_DECODED_BYTES));
  const isCut = bytes.length > MAX_DECODED_BYTES;
  const limit = megabytes(MAX_DECODED_BYTES);
  const files = mail.files.map(({ filename, contentType, charset, contentId, bytes }, index): Packed => ({
    filename,
    contentType,
    charset,
    size: bytes.length,
    inline: Boolean(contentId && mail.html?.includes(`cid:${contentId.replace(/^<|>$/g, "")}`)),
    unpack(): Uint8Array {
      if (isCut && index === mail.files.length - 1) throw new CannotRead(`its mail is larger than ${limit}`);
      return bytes;
    },
  }));
  const notes = isCut ? [`Only the first ${limit} of the attached mail were read. It may have more parts.`] : [];
  return { files, letter: () => mail, notes };
}

/** An attached mail: its main headers, the names of its own attachments, and its body, shaped like any other. */
export async function shapeLetter(
  mail: Letter,
  files: FileLabel[],
  { includeQuoted }: ShapeOptions,
): Promise<ShapedMessage> {
  const input = { ...bodyInputOf({ ...mail, source: new Uint8Array() }), attachments: files };
  const shaped = await readBody(input, { includeQuoted });
  const attached = files.filter((file) => !isInsert(file) || input.inserts.length === 0);
  // Brackets in a name could pass for the address.
  const name = oneLine(mail.fromName, 120).replace(/[<>]/g, "");
  const address = oneLine(mail.from, 254);
  const headers = Object.entries({
    From: name && address ? `${name} <${address}>` : name || address,
    To: list(mail.to),
    Cc: list(mail.cc),
    Date: oneLine(mail.date, 60),
    Subject: oneLine(mail.subject, 300),
    Attachments: list(attached.map(({ filename }) => filename)),
  }).filter(([, value]) => value).map(([label, value]) => `${label}: ${value}`);
  return { ...shaped, body: [...headers, "", shaped.body].join("\n") };
}
