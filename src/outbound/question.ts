import type { OutgoingFile, OutgoingMail } from "../backend/sending.ts";
import { cleanLabel } from "../context/label.ts";
import type { MailInput } from "../mail/mod.ts";
import { cutEnd } from "../support/cut.ts";
import type { Concern } from "./types.ts";

const PREVIEW_LENGTH = 500;

/** A part of the body, quoted so that it cannot pass for part of the question. The title says what is left out. */
function section(title: string, body: string, removed: string[] = []): string {
  const caveats = [
    ...body.length > PREVIEW_LENGTH ? [`only the first ${PREVIEW_LENGTH} of ${body.length} characters`] : [],
    ...removed.length > 0 ? [`not shown: ${removed.join(", ").replaceAll("_", " ")}`] : [],
  ];
  const heading = caveats.length > 0 ? `${title} (${caveats.join("; ")})` : title;
  return `\n${heading}:\n${cutEnd(body, PREVIEW_LENGTH).replace(/^/gm, "> ")}`;
}

async function shapedSection(title: string, part: MailInput): Promise<string> {
  const { shapeMessage } = await import("../mail/mod.ts");
  const { body, removed } = shapeMessage(part, { includeQuoted: true });
  return section(title, body, removed);
}

async function describeBody({ text, html, template }: OutgoingMail): Promise<string[]> {
  const sections: string[] = [];
  if (template) {
    sections.push(section("Template, which replaces the subject and HTML", cleanLabel(JSON.stringify(template), 2000)));
  }
  if (html) sections.push(await shapedSection("HTML", { html }));
  if (text) sections.push(await shapedSection("Text", { text }));
  return sections;
}

function describeFile({ filename, bytes }: OutgoingFile): string {
  return `${cleanLabel(filename, 100)} (${Math.ceil(bytes.length / 1000)} kB)`;
}

function describeHeaders(mail: OutgoingMail, forwarded: string | undefined): string[] {
  const addresses = (list: OutgoingMail["cc"] = []): string => list.map(({ address }) => address).join(", ");
  const fields = {
    From: mail.from.address,
    "Sender's name": cleanLabel(mail.from.name ?? "", 100),
    To: addresses(mail.to),
    Cc: addresses(mail.cc),
    Bcc: addresses(mail.bcc),
    "Reply-To": addresses(mail.replyTo),
    Subject: cleanLabel(mail.subject, 255),
    "Scheduled for": mail.scheduledAt,
    "Extra headers": Object.keys(mail.headers ?? {}).join(", "),
    "Forwards the mail": forwarded && cleanLabel(forwarded, 300),
    Attachments: mail.attachments?.map(describeFile).join(", "),
  };
  return Object.entries(fields).filter(([, value]) => value).map(([name, value]) => `${name}: ${value}`);
}

/** What the person is asked. The concerns lead, since a client may show only the start. */
export async function questionAbout(mail: OutgoingMail, concerns: Concern[], forwarded?: string): Promise<string> {
  return [
    ...concerns.map(({ text }) => text),
    "Send this mail? It cannot be recalled.",
    "",
    ...describeHeaders(mail, forwarded),
    ...await describeBody(mail),
  ].join("\n");
}
