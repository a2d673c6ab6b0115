import { createFence } from "../context/fence.ts";
import { cleanLabel } from "../context/label.ts";
import { type InjectionReason, type Removal, shapeMessage } from "../mail/mod.ts";
import { estimateTokens } from "../context/tokens.ts";
import { SettingError } from "../config/parsers.ts";
import { partsOf } from "../tools/inbox/message_view.ts";
import { isGranted, readGrant } from "./grants.ts";
import { readMailFile, reasonOf } from "./mail_files.ts";
import { printable, shellLine } from "./terminal.ts";

const WHY_REMOVED: Record<Removal, string> = {
  hidden_text: "text that a browser would not show",
  comments: "HTML comments, which no reader sees",
  invisible_characters: "characters that draw nothing",
  images: "images and tracking pixels, which are never passed on",
  quoted_history: "earlier mail quoted at the end",
  signature: 'a signature or "Sent from" line',
  over_limit: "the whole body, which is past a size or depth limit",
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

/** Prints what a model would get for an `.eml` file, what was removed and why, and the tokens saved. */
export async function inspect([path, ...others]: string[]): Promise<void> {
  if (!path || others.length > 0) throw new SettingError("inspect needs one file: inspect FILE.eml");
  if (!isGranted({ name: "read", path })) {
    throw new SettingError(`Postern is not permitted to read ${path}. Run Deno with: ${shellLine([readGrant(path)])}`);
  }
  const mail = await readMailFile(path).catch((error) => {
    throw new SettingError(`Cannot inspect ${path}: ${reasonOf(error)}.`);
  });
  const { subject = "", htmlBody: html, textBody: text, fromEmail: from, fromName = "", replyTo, files = [] } = mail;
  const { toEmails: to = [], ccEmails: cc = [] } = mail;
  const shaped = shapeMessage(partsOf({ subject, html, text, from, fromName, replyTo, to, cc, attachments: files }));
  const body = createFence()(shaped.body);
  const label = (value: string): string => cleanLabel(value, 300);
  console.log(printable([
    `From: ${label(`${fromName} <${from}>`)}`,
    `Subject: ${label(subject)}`,
    ...files.length > 0 ? [`Attachments: ${files.map(({ filename }) => label(filename)).join(", ")}`] : [],
    "",
    body,
    "",
    ...section("Removed", shaped.removed, WHY_REMOVED, "nothing"),
    ...section(`suspected_injection is ${shaped.suspected_injection}`, shaped.reasons, WHY_FLAGGED, "no sign found"),
    `Tokens, estimated: ${estimateTokens(html || text || "")} before, ${estimateTokens(body)} after`,
  ].join("\n")));
}
