import { basename } from "node:path";
import { SettingError } from "../config/parsers.ts";
import { createFence } from "../context/fence.ts";
import { cleanLabel } from "../context/label.ts";
import { estimateTokens } from "../context/tokens.ts";
import { kindOf } from "../files/kind.ts";
import { isSealedMail } from "../files/labels.ts";
import { bodyInputOf, type ParsedMail, parseMail } from "../files/mime.ts";
import { type FileInput, localReader } from "../files/mod.ts";
import type { InjectionReason, Removal, ShapedMessage } from "../mail/mod.ts";
import { readGrant } from "./grants.ts";
import { fileAt, innerLines, listLines } from "./inspect_inside.ts";
import { readBytes, reasonOf } from "./mail_files.ts";
import { isGranted } from "./permissions.ts";
import { printable, shellLine } from "./terminal.ts";

const WHY_REMOVED: Record<Removal, string> = {
  hidden_text: "text that a person would not see",
  comments: "HTML comments, which no reader sees",
  invisible_characters: "characters that draw nothing",
  images: "images and tracking pixels, which are never passed on",
  quoted_history: "earlier mail quoted at the end",
  signature: 'a signature or "Sent from" line',
  over_limit: "all or part of the body, which is past a size or depth limit",
};

const WHY_FLAGGED: Record<InjectionReason, string> = {
  instruction_override: "tells the reader to drop its instructions",
  role_switch: "gives the reader another role or mode",
  fake_chat_markup: "poses as a system message or a chat turn",
  forged_marker: "poses as the end of the untrusted content",
  tool_order: "orders a tool call, or data to be sent out",
  prompt_request: "asks for the system prompt",
  concealment: "orders something kept from the user",
  addresses_assistant: "speaks to an AI reader",
};

function section<Code extends string>(
  title: string,
  codes: Code[],
  meanings: Record<Code, string>,
  none: string,
): string[] {
  return codes.length > 0
    ? [`${title}:`, ...codes.map((code) => `  ${code}: ${meanings[code]}`)]
    : [`${title}: ${none}`];
}

/** The markers are counted apart, since the original would need them too. */
function report(shaped: ShapedMessage, original?: string): string[] {
  const fence = createFence();
  const after = estimateTokens(shaped.body);
  const tokens = original === undefined ? after : `${estimateTokens(original)} before, ${after} after`;
  return [
    fence(shaped.body),
    "",
    ...section("Removed", shaped.removed, WHY_REMOVED, "nothing"),
    ...section(`suspected_injection is ${shaped.suspected_injection}`, shaped.reasons, WHY_FLAGGED, "no sign found"),
    `Tokens, estimated: ${tokens}, and ${estimateTokens(fence(""))} more for the markers`,
  ];
}

async function mailReport(mail: ParsedMail): Promise<string[]> {
  const { from = "unknown", fromName = "", subject = "", replyTo, date, html, text, files } = mail;
  const input = bodyInputOf(mail);
  const inserts = input.inserts.filter((file) => !isSealedMail(file));
  const original = [html || text || "", ...inserts.map(({ bytes }) => new TextDecoder().decode(bytes))].join("");
  const label = (value: string): string => cleanLabel(value, 300);
  return [
    `From: ${label(`${fromName} <${from}>`)}`,
    ...replyTo ? [`Reply-To: ${label(replyTo)}`] : [],
    ...date ? [`Date: ${label(date)}`] : [],
    `Subject: ${label(subject)}`,
    ...files.length > 0 ? [`Attachments: ${files.map(({ filename }) => label(filename)).join(", ")}`] : [],
    ...await innerLines(files),
    "",
    // A notice in place of an empty body is Postern's own text, so there is nothing to compare it with.
    ...report(await localReader.body(input, {}), original.trim() || undefined),
  ];
}

async function fileReport(file: FileInput): Promise<string[]> {
  const shown = await localReader.file(file, {});
  if (shown.unreadable) throw new Error(shown.unreadable.replace(/^This attachment(.*)\.$/, "it$1"));
  return [...listLines(shown.inner), ...report(shown), ...shown.notes.map((note) => `Warning: ${note}`)];
}

/** The lines that `inspect` prints for a file, or for the one inside it that has this id. */
export async function reportOn(path: string, id?: string): Promise<string[]> {
  const file = { filename: basename(path), contentType: "", bytes: await readBytes(path) };
  if (id) return fileReport(await fileAt(file, id));
  const { format } = kindOf(file);
  if (format === "mail") return mailReport(await parseMail(file.bytes));
  // A mail can be saved under any name, and then only its headers tell it from other text.
  return format === "text" ? parseMail(file.bytes).then(mailReport, () => fileReport(file)) : fileReport(file);
}

/** Prints what a model would get for a mail or an attachment, what was removed and why, and the tokens it takes. */
export async function inspect([path, id, ...others]: string[]): Promise<void> {
  if (!path || others.length > 0 || (id && !/^\d+(?:\/\d+)*$/.test(id))) {
    throw new SettingError("inspect needs one file, a mail or an attachment: inspect FILE [ID]");
  }
  if (!isGranted({ name: "read", path })) {
    throw new SettingError(`Postern is not permitted to read ${path}. Run Deno with: ${shellLine([readGrant(path)])}`);
  }
  const lines = await reportOn(path, id).catch((error) => {
    throw new SettingError(`Cannot inspect ${path}: ${reasonOf(error)}.`);
  });
  console.log(printable(lines.join("\n")));
}
