import type { ShapedMessage, ShapeOptions } from "../mail/mod.ts";
import { readBody } from "./body.ts";
import { MAX_DECODED_BYTES, megabytes } from "./limits.ts";
import { oneLine, someOf } from "./line.ts";
import { bodyInputOf, parseMail } from "./mime.ts";

const MAX_LISTED = 20;

function list(items: string[]): string {
  return someOf(items.map((item) => oneLine(item, 254)), MAX_LISTED);
}

/** An attached mail: its main headers, the names of its own attachments, and its body, shaped like any other. */
export async function readAttachedMail(
  bytes: Uint8Array,
  { includeQuoted }: ShapeOptions,
  notes: Set<string>,
): Promise<ShapedMessage> {
  const mail = await parseMail(bytes.subarray(0, MAX_DECODED_BYTES));
  if (bytes.length > MAX_DECODED_BYTES) {
    notes.add(`Only the first ${megabytes(MAX_DECODED_BYTES)} of the attached mail were read. It may have more parts.`);
  }
  const input = bodyInputOf(mail);
  const shaped = await readBody(input, { includeQuoted });
  const attached = mail.files.filter((file) => !input.inserts.includes(file));
  // Brackets in a name could pass for the address.
  const name = oneLine(mail.fromName, 120).replace(/[<>]/g, "");
  const address = oneLine(mail.from, 254);
  const headers = Object.entries({
    From: name ? `${name} <${address}>` : address,
    To: list(mail.to),
    Cc: list(mail.cc),
    Date: oneLine(mail.date, 60),
    Subject: oneLine(mail.subject, 300),
    Attachments: list(attached.map(({ filename }) => filename)),
  }).filter(([, value]) => value).map(([label, value]) => `${label}: ${value}`);
  if (attached.length > 0) notes.add("The attached mail has attachments of its own, which cannot be opened.");
  return { ...shaped, body: [...headers, "", shaped.body].join("\n") };
}
