// deno-lint-ignore-file no-control-regex
import { Buffer } from "node:buffer";
import { isInvitation } from "../support/file_label.ts";
import { isPlainZip } from "./containers/plain_zip.ts";
import { signedMailIn } from "./parts/signed.ts";
import { markedEncoding } from "./text.ts";
import type { FileInput } from "./types.ts";

/** A format that holds other files. */
export type ContainerFormat = "mail" | "zip" | "tnef" | "msg";

/** A format that has a reader. */
export type Format = "pdf" | "office" | "opendocument" | ContainerFormat | "calendar" | "html" | "text";

/** What a file is. With neither a format nor an image type, it cannot be read. */
export interface Kind {
  /** Completes the sentence "This attachment is …". */
  name: string;
  format?: Format;
  imageType?: string;
  /** What the person can do about a file that cannot be read, as a sentence. */
  advice?: string;
}

const PDF: Kind = { name: "a PDF", format: "pdf" };
const MAIL: Kind = { name: "a mail", format: "mail" };
const OUTLOOK_MAIL: Kind = { name: "a mail in Outlook's .msg format", format: "msg" };
const CALENDAR: Kind = { name: "a calendar file", format: "calendar" };
const HTML: Kind = { name: "a web page", format: "html" };
const TEXT: Kind = { name: "text", format: "text" };

function saveAs(formats: string): string {
  return `The user can open it in an office program and save it as ${formats} or PDF, or ask the sender for such a copy.`;
}

/** The first bytes of binary formats, each byte as one character. */
const SIGNATURES: [RegExp, Kind][] = [
  [/^\s*%PDF-/, PDF],
  [/^\x89PNG\r\n\x1a\n/, { name: "a PNG picture", imageType: "image/png" }],
  [/^\xff\xd8\xff/, { name: "a JPEG picture", imageType: "image/jpeg" }],
  [/^GIF8[79]a/, { name: "a GIF picture", imageType: "image/gif" }],
  [/^RIFF.{4}WEBP/s, { name: "a WebP picture", imageType: "image/webp" }],
  [/^(?:II\*\0|MM\0\*)/, { name: "a TIFF picture" }],
  [/^BM.{4}\0{4}/s, { name: "a BMP picture" }],
  [/^\0.{3}ftyp(?:hei[cx]|mif1|avif)/s, { name: "a HEIC or AVIF picture" }],
  [/^(?:\0.{3}ftyp|ID3[\x02-\x04]|OggS\0|fLaC\0|RIFF.{4}(?:WAVE|AVI )|\x1aE\xdf\xa3)/s, { name: "sound or video" }],
  [/^(?:\x1f\x8b|7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ)/, { name: "a compressed archive" }],
  [/^(?:MZ.{0,60}\0|\x7fELF)/s, { name: "a program" }],
  [/^x\x9f>"/, { name: "Outlook's winmail.dat", format: "tnef" }],
  [/^\{\\rtf/, { name: "an RTF document", advice: saveAs("DOCX") }],
];
const COMPOUND_FILE = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

const TEXT_TYPE = /^(?:text\/|application\/(?:[\w.-]+\+)?(?:json|xml|csv|(?:x-)?yaml)\b)/i;
const TEXT_NAME = /\.(?:txt|csv|tsv|md|log|json|xml|ya?ml|vcf)$/i;
const MAIL_HEADER = /^(?:Received|Return-Path|Delivered-To|MIME-Version|Message-ID|Content-Type):/im;
const HTML_START =
  /^(?:<\?xml[^>]*>\s*|<!--(?:(?!-->).)*-->\s*)*<(?:!doctype html|html|head|meta|style|body|table|div|p)[\s>/]/is;

/** Word, Excel and Outlook share one container, which also wraps a newer file that has a password. */
function compoundKind({ bytes, filename }: FileInput): Kind {
  const holds = (stream: string): boolean =>
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(stream, 0, "utf16le");
  // A mail can hold a file that has a password.
  if (holds("__substg1.0_") && !/\.(?:doc|xls|ppt)$/i.test(filename)) return OUTLOOK_MAIL;
  if (holds("EncryptedPackage")) return { name: "an Office file that is encrypted with a password" };
  return { name: "an Office file in the old binary format (.doc, .xls or .ppt)", advice: saveAs("DOCX, XLSX, PPTX") };
}

/** Its zip starts with its media type, unpacked. One that was zipped again by hand has only its name to tell it by. */
function isOpenDocument(head: string, { filename }: FileInput): boolean {
  return /^PK\x03\x04.{26}mimetype.{0,64}application\/vnd\.oasis\.opendocument\./s.test(head) ||
    (head.startsWith("PK\x03\x04") && !/\[Content_Types\]|_rels\//.test(head) && /\.o[dt][tspg]$/i.test(filename));
}

/** Tells what a file is: by its bytes where they say, since senders' labels are often vague or wrong. */
export function kindOf(file: FileInput): Kind {
  const { filename, contentType } = file;
  const head = String.fromCharCode(...file.bytes.subarray(0, 1024));
  if (isOpenDocument(head, file)) return { name: "an OpenDocument file", format: "opendocument" };
  if (head.startsWith("PK") && isPlainZip(file.bytes)) return { name: "a zip archive", format: "zip" };
  if (head.startsWith(COMPOUND_FILE)) return compoundKind(file);
  if (/^PK(?:\x03\x04|\x05\x06)/.test(head)) {
    return { name: /\.(?:doc|xls|ppt)[xm]$/i.test(filename) ? "an Office file" : "a zip archive", format: "office" };
  }
  const signed = SIGNATURES.find(([signature]) => signature.test(head));
  if (signed) return signed[1];

  const start = new TextDecoder(markedEncoding(file.bytes)).decode(file.bytes.subarray(0, 1024)).trimStart();
  if (/^message\/(?:rfc822|global)\s*(?:;|$)/i.test(contentType) || /\.eml$/i.test(filename)) return MAIL;
  if (isInvitation(file) || /^BEGIN:VCALENDAR/i.test(start)) return CALENDAR;
  if (/^text\/html|^application\/xhtml/i.test(contentType) || /\.x?html?$/i.test(filename)) return HTML;
  // A PDF viewer skips what comes before the signature.
  if (/^application\/pdf/i.test(contentType) || /\.pdf$/i.test(filename)) return PDF;
  if (/^image\/svg/i.test(contentType) || /\.svg$/i.test(filename)) return { name: "an SVG drawing" };
  if (signedMailIn(file.bytes.subarray(0, 1024))) return MAIL;
  if (/pkcs7-mime|pgp-encrypted/i.test(contentType)) return { name: "encrypted or sealed mail" };
  if (TEXT_NAME.test(filename)) return TEXT;
  // Banks and shops often send a web page under a spreadsheet's name.
  if (HTML_START.test(start)) return HTML;
  if (TEXT_TYPE.test(contentType)) return TEXT;
  if (/^[\w-]+:/.test(start) && MAIL_HEADER.test(start)) return MAIL;
  const isText = /^(?:\xff\xfe|\xfe\xff)/.test(head) || !/[\0-\x08\x0e-\x1a]/.test(head);
  return isText && !/^(?:image|audio|video)\//i.test(contentType) ? TEXT : { name: "binary data of an unknown kind" };
}
