// Outlook keeps a mail as numbered properties ([MS-OXPROPS]), in a .msg file and in winmail.dat alike.
import { Buffer } from "node:buffer";

/** The ids of the properties that are read. */
export const ID = {
  subject: 0x0037,
  sentAt: 0x0039,
  authorName: 0x0042,
  authorAddress: 0x0065,
  recipientType: 0x0c15,
  senderName: 0x0c1a,
  senderAddress: 0x0c1f,
  text: 0x1000,
  rtf: 0x1009,
  html: 0x1013,
  displayName: 0x3001,
  address: 0x3003,
  content: 0x3701,
  shortName: 0x3704,
  longName: 0x3707,
  mediaType: 0x370e,
  contentId: 0x3712,
  attachmentFlags: 0x3714,
  smtpAddress: 0x39fe,
  internetCodePage: 0x3fde,
  codePage: 0x3ffd,
  senderSmtpAddress: 0x5d01,
  authorSmtpAddress: 0x5d02,
} as const;

/** The types of properties that are told apart. */
export const TYPE = { object: 0x0d, string: 0x1e, unicode: 0x1f, binary: 0x102 } as const;

/** One value, which is read only when it is asked for. */
export interface Property {
  type: number;
  size: number;
  read(): Uint8Array;
}

/** The properties of a mail, a recipient or an attachment, by id. */
export type Properties = Map<number, Property>;

/** A mail as Outlook keeps it. An attached mail is the `content` of its attachment, as a file of the same format. */
export interface OutlookItem {
  properties: Properties;
  recipients: Properties[];
  attachments: Properties[];
}

/** The code pages whose names do not follow from their numbers. */
const ENCODINGS: Record<number, string> = {
  866: "ibm866",
  932: "shift_jis",
  936: "gbk",
  949: "euc-kr",
  950: "big5",
  1200: "utf-16le",
  10000: "macintosh",
  20866: "koi8-r",
  21866: "koi8-u",
  38598: "iso-8859-8-i",
  50220: "iso-2022-jp",
  50221: "iso-2022-jp",
  50222: "iso-2022-jp",
  51932: "euc-jp",
  51949: "euc-kr",
  54936: "gb18030",
  65001: "utf-8",
};

/** Text in a Windows code page. One that is not known is taken for the western one. */
export function decodeCodePage(bytes: Uint8Array, page: number): string {
  try {
    return new TextDecoder(ENCODINGS[page] ?? (page > 28590 ? `iso-8859-${page - 28590}` : `windows-${page}`))
      .decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** A property whose bytes are at hand. */
export function propertyOf(type: number, bytes: Uint8Array): Property {
  return { type, size: bytes.length, read: () => bytes };
}

/** The same bytes, with the methods that read numbers. */
export function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** A property as a number. */
export function numberOf(property: Property | undefined): number | undefined {
  return property && property.size >= 4 ? bufferOf(property.read()).readUInt32LE() : undefined;
}

/** A property as text, or nothing if it is empty. Only its first `maxBytes` are decoded. */
export function textOf(property: Property | undefined, page: number, maxBytes: number = 4000): string | undefined {
  if (!property) return undefined;
  const text = decodeCodePage(property.read().subarray(0, maxBytes), property.type === TYPE.unicode ? 1200 : page);
  return text.split("\0", 1)[0] || undefined;
}
