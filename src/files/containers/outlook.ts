import { detectMimeType } from "nodemailer/lib/mime-funcs";
import { CannotRead, MAX_DECODED_BYTES, megabytes } from "../limits.ts";
import { bufferOf, ID, numberOf, type OutlookItem, type Properties, textOf, TYPE } from "./properties.ts";
import { readRichText } from "./rich_text.ts";
import type { Letter, Opened, Packed } from "./types.ts";

const [TO, CC] = [1, 2];
const SHOWN_IN_HTML = 4;
const WESTERN = 1252;
/** Windows counts tenths of a microsecond from 1601. */
const MS_BEFORE_1970 = 11_644_473_600_000;
/** Where a mail gives only the code page that it travelled in, its other texts are in that language's usual one. */
const USUAL_PAGES: Record<number, number> = {
  20866: 1251,
  21866: 1251,
  28592: 1250,
  28595: 1251,
  28597: 1253,
  50220: 932,
  50221: 932,
  50222: 932,
  51932: 932,
};
const NOT_SHOWN = "[The text of this mail is not shown. It is in Outlook's rich text format, in which Postern cannot " +
  "tell what is hidden.]";

/** The file that an attached mail becomes. */
interface MailFormat {
  ending: string;
  contentType: string;
}

function firstText(properties: Properties, ids: number[], page: number): string | undefined {
  return ids.map((id) => textOf(properties.get(id), page)).find(Boolean);
}

/** Inside Exchange, a person has a directory name in place of an address. */
function addressOf(properties: Properties, ids: number[], page: number): string | undefined {
  return ids.map((id) => textOf(properties.get(id), page)).find((address) => address?.includes("@"));
}

function packedOf(properties: Properties, page: number, format: MailFormat): Packed {
  const content = properties.get(ID.content);
  const isMail = content?.type === TYPE.object;
  const names = isMail ? [ID.displayName, ID.longName, ID.shortName] : [ID.longName, ID.shortName, ID.displayName];
  const name = firstText(properties, names, page) ?? "unnamed";
  return {
    filename: isMail && !name.endsWith(format.ending) ? name + format.ending : name,
    contentType: isMail ? format.contentType : textOf(properties.get(ID.mediaType), page) ?? detectMimeType(name),
    size: content?.size ?? 0,
    inline: Boolean((numberOf(properties.get(ID.attachmentFlags)) ?? 0) & SHOWN_IN_HTML),
    unpack(): Uint8Array {
      if (!content) throw new CannotRead("the mail does not hold it as a file");
      return content.read();
    },
  };
}

/** The part that Outlook would show. Its plain text is only a copy, which has what the formatting hides too. */
function bodyOf(properties: Properties, page: number): Pick<Letter, "html" | "text" | "withheld"> {
  const [ownText, ownHtml, rtf] = [ID.text, ID.html, ID.rtf].map((id) => properties.get(id));
  if ([ownText, ownHtml].some((part) => part && part.size > MAX_DECODED_BYTES)) {
    return { text: `[The text of this mail is not shown, as it is larger than ${megabytes(MAX_DECODED_BYTES)}.]` };
  }
  const text = textOf(ownText, page, MAX_DECODED_BYTES);
  const htmlPage = ownHtml?.type === TYPE.binary ? numberOf(properties.get(ID.internetCodePage)) : undefined;
  const html = textOf(ownHtml, htmlPage ?? page, MAX_DECODED_BYTES);
  if (html || !rtf) return { html, text };
  const rich = readRichText(rtf.read());
  if (!("mayHide" in rich)) return { text, ...rich };
  return text && !rich.mayHide ? { text } : { text: NOT_SHOWN, withheld: text };
}

function dateOf(properties: Properties): string | undefined {
  const time = properties.get(ID.sentAt);
  if (time?.size !== 8) return undefined;
  return new Date(Number(bufferOf(time.read()).readBigUInt64LE() / 10_000n) - MS_BEFORE_1970).toISOString();
}

function letterOf({ properties, recipients }: OutlookItem, page: number): Letter {
  const people = (type: number): string[] =>
    recipients.filter((person) => numberOf(person.get(ID.recipientType)) === type).flatMap((person) =>
      addressOf(person, [ID.smtpAddress, ID.address], page) ?? textOf(person.get(ID.displayName), page) ?? []
    );
  return {
    from: addressOf(properties, [ID.authorSmtpAddress, ID.authorAddress, ID.senderSmtpAddress, ID.senderAddress], page),
    fromName: firstText(properties, [ID.authorName, ID.senderName], page),
    to: people(TO),
    cc: people(CC),
    subject: textOf(properties.get(ID.subject), page),
    date: dateOf(properties),
    ...bodyOf(properties, page),
    files: [],
  };
}

/** An Outlook mail's files and text. */
export function openOutlook(item: OutlookItem, format: MailFormat, notes: string[] = []): Opened {
  const travelled = numberOf(item.properties.get(ID.internetCodePage)) ?? WESTERN;
  const page = numberOf(item.properties.get(ID.codePage)) || (USUAL_PAGES[travelled] ?? travelled);
  const files = item.attachments.map((attachment) => packedOf(attachment, page, format));
  return { files, letter: () => letterOf(item, page), notes };
}
