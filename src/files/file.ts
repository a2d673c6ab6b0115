import type { ShapeOptions } from "../mail/mod.ts";
import { readBody } from "./body.ts";
import type { FileInput, ShownFile } from "./types.ts";

const TEXT_TYPE = /^(?:text\/|application\/(?:[\w.-]+\+)?(?:json|xml|csv|ics|(?:x-)?yaml)\b)/i;
const TEXT_NAME = /\.(?:txt|csv|tsv|md|log|json|xml|ya?ml|ics|vcf|html?)$/i;

function refuse(unreadable: string): ShownFile {
  return { body: "", truncated: false, suspected_injection: false, reasons: [], removed: [], notes: [], unreadable };
}

/** Reads a file as a person would see it. */
export function readFile({ filename, contentType, bytes, charset }: FileInput, options: ShapeOptions): ShownFile {
  if (!TEXT_TYPE.test(contentType) && !TEXT_NAME.test(filename)) return refuse("This attachment is not text.");
  let text: string;
  try {
    text = new TextDecoder(charset).decode(bytes);
  } catch {
    return refuse("This attachment is in an unknown character set.");
  }
  if (text.includes("\0")) return refuse("This attachment is binary, or UTF-16 that does not say so.");
  const notes = text.includes("\ufffd")
    ? [`Some characters are lost, as the file is not valid ${charset ?? "UTF-8"}.`]
    : [];
  const isHtml = /^[^;]*html/i.test(contentType) || /\.html?$/i.test(filename);
  const mail = isHtml ? { html: text } : { text };
  return { ...readBody({ mail, attachments: [], inserts: [] }, { ...options, includeQuoted: true }), notes };
}
