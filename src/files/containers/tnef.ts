// winmail.dat, as [MS-OXTNEF] lays it out. The one library for it, node-tnef, needs the whole environment.
import type { Buffer } from "node:buffer";
import { CannotRead, MAX_INNER_FILES } from "../limits.ts";
import { bufferOf, ID, type OutlookItem, type Properties, propertyOf, TYPE } from "./properties.ts";

const SIGNATURE = 0x223e9f78;
/** A level, an id with its type, and a length. */
const ATTRIBUTE_HEAD = 9;
const ATTRIBUTE = { nextAttachment: 0x9002, properties: 0x9003, recipients: 0x9004, attachment: 0x9005 };
/** The older attributes that stand for a property, where that is missing. */
const OF_MAIL = new Map([[0x8004, ID.subject], [0x800c, ID.text], [0x9007, ID.codePage]]);
const OF_ATTACHMENT = new Map([[0x800f, ID.content], [0x8010, ID.shortName]]);
/** How many bytes a value of each type takes, with its padding. The other types give their lengths. */
const WIDTHS = new Map([
  ...[0x01, 0x02, 0x03, 0x04, 0x0a, 0x0b].map((type) => [type, 4] as const),
  ...[0x05, 0x06, 0x07, 0x14, 0x40].map((type) => [type, 8] as const),
  [0x48, 16],
]);
const MULTIPLE = 0x1000;
const FIRST_NAMED_ID = 0x8000;
const GUID_BYTES = 16;
const MAX_RECIPIENTS = 2048;
const WANTED = new Set<number>(Object.values(ID));

/** Reads on through a list of properties, in which everything is padded to four bytes. */
class Cursor {
  #at = 0;

  constructor(private readonly bytes: Buffer) {}

  take(length: number): Buffer {
    if (this.#at + length > this.bytes.length) throw new CannotRead("it is damaged");
    const taken = this.bytes.subarray(this.#at, this.#at + length);
    this.#at += Math.ceil(length / 4) * 4;
    return taken;
  }

  number(): number {
    return this.take(4).readUInt32LE();
  }
}

function readProperties(cursor: Cursor, into: Properties): Properties {
  for (let left = cursor.number(); left > 0; left--) {
    const tag = cursor.number();
    const [id, type] = [tag >>> 16, tag & 0xffff & ~MULTIPLE];
    if (id >= FIRST_NAMED_ID) {
      cursor.take(GUID_BYTES);
      const [hasName, numberOrLength] = [cursor.number(), cursor.number()];
      if (hasName) cursor.take(numberOrLength);
    }
    const width = WIDTHS.get(type);
    for (let values = width && !(tag & MULTIPLE) ? 1 : cursor.number(); values > 0; values--) {
      const value = cursor.take(width ?? cursor.number());
      if (!WANTED.has(id)) continue;
      // An object is an attached mail, or else a picture or the like that Outlook has wrapped.
      const content = type === TYPE.object ? value.subarray(GUID_BYTES) : value;
      const isMail = type === TYPE.object && content.length >= 4 && content.readUInt32LE() === SIGNATURE;
      into.set(id, propertyOf(type === TYPE.object && !isMail ? TYPE.binary : type, content));
    }
  }
  return into;
}

function readAttribute(id: number, value: Buffer, { properties, recipients, attachments }: OutlookItem): void {
  const attachment = attachments.at(-1);
  const cursor = new Cursor(value);
  if (id === ATTRIBUTE.nextAttachment) attachments.push(new Map());
  else if (id === ATTRIBUTE.properties) readProperties(cursor, properties);
  else if (id === ATTRIBUTE.attachment && attachment) readProperties(cursor, attachment);
  else if (id === ATTRIBUTE.recipients) {
    for (let left = cursor.number(); left > 0 && recipients.length < MAX_RECIPIENTS; left--) {
      recipients.push(readProperties(cursor, new Map()));
    }
  } else {
    const [owner, standsFor] = OF_MAIL.has(id) ? [properties, OF_MAIL.get(id)] : [attachment, OF_ATTACHMENT.get(id)];
    if (standsFor && !owner?.has(standsFor)) owner?.set(standsFor, propertyOf(TYPE.string, value));
  }
}

/** The mail in a winmail.dat. Damage costs only the attribute that it is in, or those after a wrong length. */
export function readTnef(bytes: Uint8Array, notes: string[]): OutlookItem {
  const file = bufferOf(bytes);
  const item: OutlookItem = { properties: new Map(), recipients: [], attachments: [] };
  let isDamaged = false;
  for (let at = 6; at + ATTRIBUTE_HEAD <= file.length && item.attachments.length <= MAX_INNER_FILES + 1;) {
    const end = at + ATTRIBUTE_HEAD + file.readUInt32LE(at + 5);
    if (end + 2 > file.length) {
      isDamaged = true;
      break;
    }
    const [id, value] = [file.readUInt16LE(at + 1), file.subarray(at + ATTRIBUTE_HEAD, end)];
    try {
      // Old Outlooks got the sums of other attributes wrong, so only a file's is checked.
      if (OF_ATTACHMENT.get(id) === ID.content && sumOf(value) !== file.readUInt16LE(end)) isDamaged = true;
      else readAttribute(id, value, item);
    } catch {
      isDamaged = true;
    }
    at = end + 2;
  }
  if (isDamaged) notes.push("The winmail.dat is damaged, so parts of it may be missing.");
  return item;
}

function sumOf(bytes: Uint8Array): number {
  let sum = 0;
  for (let at = 0; at < bytes.length; at++) sum = (sum + bytes[at]!) & 0xffff;
  return sum;
}
