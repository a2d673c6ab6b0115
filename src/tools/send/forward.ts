import { Buffer } from "node:buffer";
import type { Message } from "../../backend/message.ts";
import type { Body, OutgoingFile } from "../../backend/sending.ts";
import { cleanLabel } from "../../context/label.ts";
import { FORWARD_MARK } from "../../outbound/other_mail.ts";
import { hasCode, ToolError } from "../../support/errors.ts";
import { escapeHtml } from "../../support/html.ts";
import type { ToolContext } from "../define_tool.ts";
import { senderLine, visibleText, writtenTime } from "./body.ts";

const MAX_LINE_LENGTH = 500;
const CONTENT_ID = /^[!#-&(-;=?-~]+$/;
const EMBEDDED_PICTURE = /data:image\/[\w.+-]+;base64,([\w+/=]+)/g;
/**
 * The original's style rules reach the note too. Were they to choose its font, they could load one from a server for
 * each letter, and so tell their author what it says. A flex box has no first letter that could be styled apart.
 */
const SEALED_STYLE = "white-space:pre-wrap;font-family:sans-serif!important;display:flex!important";

/** The lines that mail clients put above a forwarded mail. Bcc is left out, as it is meant to stay hidden. */
function headerBlock(original: Message, date: string): string {
  const fields = {
    From: senderLine(original),
    Date: date,
    Subject: original.subject,
    To: original.to.join(", "),
    Cc: original.cc.join(", "),
  };
  const lines = Object.entries(fields).filter(([, value]) => value)
    .map(([name, value]) => `${name}: ${cleanLabel(value, MAX_LINE_LENGTH)}`);
  return [FORWARD_MARK, ...lines].join("\n");
}

function asHtml(text: string): string {
  return `<div style="${SEALED_STYLE}">${escapeHtml(text)}</div>`;
}

/** The note above the original. A part is made only where both have it or it can be made from text. */
function bodyOf(note: Body, original: Message, date: string): Body {
  const header = headerBlock(original, date);
  const needsHtml = Boolean(note.html || original.html);
  const hasText = !needsHtml || Boolean((note.text || !note.html) && (original.text || !original.html));
  const htmlParts = [
    note.html ?? (note.text && asHtml(note.text)),
    asHtml(header),
    original.html ?? asHtml(original.text ?? ""),
  ];
  return {
    text: hasText ? [note.text, header, original.text].filter(Boolean).join("\n\n") : undefined,
    html: needsHtml ? htmlParts.filter(Boolean).join("\n<br>\n") : undefined,
  };
}

/** The body of a forward, under a finished note. */
export async function forwardedBody(note: Body, original: Message, context: ToolContext): Promise<Body> {
  const time = writtenTime(original);
  const text = original.text ?? await visibleText(original, context);
  return bodyOf(note, { ...original, text }, time ? context.time.headerDate(time) : "");
}

/** What a repeat of a forward is known by, which depends on no setting. Its hashes are in users' Sent folders. */
export function forwardAsGiven(note: Body, original: Message): Body {
  const time = new Date(original.at ?? NaN);
  return bodyOf(note, original, Number.isNaN(time.getTime()) ? "" : time.toUTCString());
}

/** The original's subject, with one `Fwd:` in front. */
export function forwardedSubject({ subject }: Message): string {
  return cleanLabel(subject, 245).replace(/^(?!fwd?:)/i, "Fwd: ").trimEnd();
}

/**
 * Gives each of `files`, which are the original's attachments, the id by which its HTML shows it, and returns that
 * HTML. A service may have put the pictures themselves in place of their ids, which makes the HTML too long to send
 * and which many clients do not show, so that is undone.
 */
export function linkPictures({ html, attachments }: Message, files: OutgoingFile[]): string | undefined {
  if (!html) return html;
  const pictures = files.map((file, index) => ({ file, id: attachments[index]!.contentId ?? "" }))
    .filter(({ id }) => CONTENT_ID.test(id));
  const links = new Map(pictures.map(({ file, id }) => [Buffer.from(file.bytes).toString("base64"), `cid:${id}`]));
  const linked = html.replace(EMBEDDED_PICTURE, (embedded, base64) => links.get(base64) ?? embedded);
  // Some clients give every file an id, and a file that keeps one which nothing shows can vanish from view.
  for (const { file, id } of pictures) if (linked.includes(`cid:${id}`)) file.contentId = id;
  return linked;
}

/** A refusal may ask for a shorter text or for a file to be left out, which a forward cannot do. */
export function withWayRoundForward(error: unknown): unknown {
  if (!hasCode(error, "validation_error")) return error;
  const wayRound = "A forward takes the original whole. If the cause lies there, leave forwardId out: write the " +
    "text yourself, and give the files that may go as attachments.";
  return new ToolError({ ...error.details, fix: `${error.details.fix} ${wayRound}` });
}
