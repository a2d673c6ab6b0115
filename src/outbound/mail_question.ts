// Puts a mail before the person. All that the model wrote is shown as it was written, since any of it can hold a secret.
import { isUtf8 } from "node:buffer";
import type { Message } from "../backend/message.ts";
import type { OutgoingFile, OutgoingMail } from "../backend/sending.ts";
import { cleanLabel } from "../context/label.ts";
import type { MailInput } from "../mail/mod.ts";
import type { Address } from "../support/address.ts";
import { revealInvisible } from "../support/unicode.ts";
import type { Part, Question } from "./question.ts";
import type { Source } from "./sources.ts";
import type { Concern, PassedOn } from "./types.ts";

/** A longer name would push the other recipients out of sight, so it gets a part of its own. */
const LONGEST_NAME = 80;

/** Whether a mail is the sender's own, in which case the model may have written it in an earlier call. */
type IsOwn = (source: Message) => boolean;

function written(title: string, text: string | undefined): Part[] {
  return text ? [{ title, text: revealInvisible(text) }] : [];
}

function oneLine(text: string): string {
  return revealInvisible(text).replaceAll("\n", " ");
}

async function asItReads(title: string, { text, html }: MailInput): Promise<Part[]> {
  if (!text && !html) return [];
  const { shapeMessage } = await import("../mail/mod.ts");
  return [{ title, text: shapeMessage({ text, html }, { includeQuoted: true }).body, isPreview: true }];
}

async function bodyParts(mail: OutgoingMail, passedOn: PassedOn, isOwn: IsOwn): Promise<Part[]> {
  const { original, written: note = mail } = passedOn;
  const isAllOurs = original && isOwn(original.message);
  const { text, html } = isAllOurs ? mail : note;
  return [
    ...written("Text", text),
    ...await asItReads("HTML, as it reads", { html }),
    ...written("HTML, as it is written", html),
    ...original && !isAllOurs ? await asItReads(`The ${original.how} mail`, original.message) : [],
  ];
}

function describeMail({ subject, from }: Message): string {
  return `${JSON.stringify(cleanLabel(subject, 120))} from ${cleanLabel(from, 120)}`;
}

function describeFile(file: OutgoingFile, source: Message | string | undefined): string {
  const origin = source === undefined
    ? "written by the agent"
    : typeof source === "string"
    ? `from this computer: ${oneLine(source)}`
    : source.status === "draft"
    ? "from the draft"
    : `from the mail ${describeMail(source)}`;
  return `${oneLine(file.filename)} (${Math.ceil(file.bytes.length / 1000)} kB), ${origin}`;
}

function fileParts({ attachments = [] }: OutgoingMail, { files }: PassedOn, isOwn: IsOwn): Part[] {
  return attachments.flatMap((file) => {
    const source = files.get(file);
    const mayBeWritten = source === undefined || (typeof source !== "string" && isOwn(source));
    if (!mayBeWritten || !isUtf8(file.bytes)) return [];
    return written(`The file ${oneLine(file.filename)}`, new TextDecoder().decode(file.bytes));
  });
}

/** The address comes first, since a name can be made to look like one. */
function describeAddress({ address, name }: Address): string {
  return name && name.length <= LONGEST_NAME ? `${address} (${oneLine(JSON.stringify(name))})` : address;
}

function lines(pairs: [string, unknown][]): string {
  return pairs.map(([name, value]) => `${name}: ${value}`).join("\n");
}

/** What the person is asked about a mail. */
export async function questionAbout(
  mail: OutgoingMail,
  concerns: Concern[],
  passedOn: PassedOn,
  sources: Source[],
): Promise<Question> {
  const isOwn: IsOwn = (stored) => sources.some(({ message, isOwn }) => message === stored && isOwn);
  const { from, to, cc = [], bcc = [], replyTo = [], headers = {}, tags = [], template, attachments = [] } = mail;
  const people = Object.entries({ From: [from], To: to, Cc: cc, Bcc: bcc, "Reply-To": replyTo });
  const fields: Question["fields"] = [
    ...people.map(([label, list]): [string, string] => [label, list.map(describeAddress).join(", ")]),
    ["Subject", oneLine(mail.subject)],
    ["Scheduled for", mail.scheduledAt ?? ""],
    ["Channel", oneLine(mail.channelId ?? "")],
    ["Template, which replaces the subject and HTML", oneLine(template?.id ?? "")],
    ["Forwards the mail", passedOn.original?.how === "forwarded" ? describeMail(passedOn.original.message) : ""],
    ...attachments.map((file): [string, string] => ["File", describeFile(file, passedOn.files.get(file))]),
  ];
  const longNames = people.flatMap(([, list]) => list).filter(({ name = "" }) => name.length > LONGEST_NAME);
  return {
    about: "mail",
    reasons: concerns.map(({ text }) => text),
    prompt: "Send this mail? It cannot be recalled.",
    effects: concerns.flatMap(({ effect }) => effect ?? []),
    fields: fields.filter(([, value]) => value),
    parts: [
      ...written("Names", lines(longNames.map(({ address, name }) => [address, name]))),
      ...written("Extra headers", lines(Object.entries(headers))),
      ...written("Tags", lines(tags.map(({ name, value }) => [name, value]))),
      ...written("The template's variables", lines(Object.entries(template?.variables ?? {}))),
      ...await bodyParts(mail, passedOn, isOwn),
      ...fileParts(mail, passedOn, isOwn),
    ],
  };
}
