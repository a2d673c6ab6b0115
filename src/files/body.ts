import { type ShapedMessage, shapeMessage, type ShapeOptions } from "../mail/mod.ts";
import { cutMiddle } from "../support/cut.ts";
import { isDeliveryReport, isInvitation } from "../support/file_label.ts";
import { describeNotice, describeReport, withoutReport } from "./bounce.ts";
import type * as Calendar from "./calendar/mod.ts";
import { isSealedMail } from "./labels.ts";
import { CannotRead, MAX_TEXT_LENGTH, shapeInTime, TimeLimit } from "./limits.ts";
import { notShown } from "./not_shown.ts";
import { Reading, withFindings } from "./reading.ts";
import { decodeText } from "./text.ts";
import type { BodyInput, FileInput, FileLabel, ShownBody } from "./types.ts";

const ENCRYPTED = "[This message is encrypted, so its text cannot be read.]";
const PGP_BLOCK = /^\s*-----BEGIN PGP MESSAGE-----[^]*-----END PGP MESSAGE-----\s*$/;

function isEncrypted({ filename, contentType }: FileLabel): boolean {
  return /pgp-encrypted|rpmsg/i.test(contentType) || /^(?:encrypted\.asc|message\.rpmsg)$/i.test(filename);
}

function whyEmpty({ removed }: ShapedMessage, { attachments }: BodyInput): string {
  if (attachments.some(isEncrypted)) return ENCRYPTED;
  if (attachments.some(isSealedMail)) return "[This message is encrypted or sealed with S/MIME, so it cannot be read.]";
  if (removed.includes("quoted_history") || removed.includes("signature")) {
    return "[This message has no new text, only quoted history or a signature.]";
  }
  if (attachments.length > 0) return "[This message has no text, only attachments.]";
  if (removed.includes("hidden_text")) return "[This message shows no text: all that it has is hidden.]";
  if (removed.includes("images")) return "[This message has no text, only pictures.]";
  return "[This message has no text: it was sent empty, or it is malformed and could not be read.]";
}

/** The shaped body or, where it has no words to read, a notice that says why. */
function explained(shaped: ShapedMessage, input: BodyInput): string {
  if (shaped.pictures) return `[This message has no text, only pictures.]\n${shaped.body}`.trimEnd();
  if (PGP_BLOCK.test(shaped.body)) return ENCRYPTED;
  return shaped.body.trim() === "" ? whyEmpty(shaped, input) : shaped.body;
}

/** An invitation takes a few milliseconds, unless one of its rules never ends. */
const INVITATION_MILLISECONDS = 1_000;
/** Leaves room for the sentences that go in front. */
const MAX_BODY_LENGTH = MAX_TEXT_LENGTH / 2;
const MAX_REPORT_LENGTH = 100_000;
const MAX_INVITATIONS = 3;
/** A person's reply or forward can quote a report without being a bounce. */
const PASSED_ON = /^\s*(?:re|fwd?|aw|wg|sv|tr):/i;

/** Google sends the same invitation twice, so each sentence is given once. */
function describeInvitations(summarize: () => string[], { invitationMs = Infinity }: BodyInput): string[] {
  try {
    return [...new Set(new TimeLimit(Math.min(invitationMs, INVITATION_MILLISECONDS)).run(summarize))];
  } catch {
    return invitationMs < INVITATION_MILLISECONDS
      ? ["[This message has a calendar part that could not be read here. read_message gives it more time.]"]
      : ["[This message has a calendar part that could not be read.]"];
  }
}

/** Reloop stores a bounce's report as part of its text, not as an attachment. */
function describeBounce({ mail, inserts }: BodyInput, body: string, reading: Reading): string[] {
  const parts = inserts.filter(isDeliveryReport).map(({ bytes }) => new TextDecoder().decode(bytes));
  const reports = parts.join("\n\n").slice(0, MAX_REPORT_LENGTH);
  reading.judge(reports);
  if (reports !== "") return describeReport(reports);
  if (PASSED_ON.test(mail.subject ?? "")) return [];
  const stored = describeReport(mail.text?.slice(0, MAX_REPORT_LENGTH) ?? "");
  return stored.length > 0 ? stored : describeNotice(mail, body.slice(0, MAX_REPORT_LENGTH));
}

function shapeBody(input: BodyInput, options: ShapeOptions, calendar?: typeof Calendar): ShapedMessage {
  const { mail } = input;
  const length = (mail.html?.length ?? 0) + (mail.text?.length ?? 0);
  const shaped = shapeInTime(length, () => shapeMessage(mail, { ...options, maxChars: undefined }));
  const reading = new Reading();
  const bounce = describeBounce(input, shaped.body, reading);
  const files = input.inserts.filter(isInvitation).slice(0, MAX_INVITATIONS);
  const summarize = (file: FileInput): string[] =>
    calendar!.summarizeCalendar(decodeText(file, reading.notes), reading, shaped.body === "");
  const invitations = calendar ? describeInvitations(() => files.flatMap(summarize), input) : [];
  const opening = [...bounce, ...invitations].join("\n");
  if (opening === "" && input.inserts.length === 0) {
    const whole = explained(shaped, input);
    const body = cutMiddle(whole, Math.max(0, options.maxChars ?? Infinity));
    return { ...shaped, body, truncated: shaped.truncated || body !== whole };
  }
  const own = opening === "" ? explained(shaped, input) : shaped.body;
  const rest = bounce.length > 0 && !options.includeQuoted ? withoutReport(own) : own;
  // Cleaned as one text, since a Markdown image could otherwise be put together from a half in each.
  reading.show(`${opening}\n\n${cutMiddle(rest, MAX_BODY_LENGTH)}`);
  const whole = withFindings(reading.shape(options), shaped);
  return { ...whole, truncated: whole.truncated || rest.length > MAX_BODY_LENGTH };
}

/** Reloop stores a signed mail with no text, and its signature, in which the text lies, as an attachment. */
async function unsealed(input: BodyInput): Promise<BodyInput> {
  const { mail, attachments } = input;
  const [sealed, inserts] = [input.inserts.find(isSealedMail), input.inserts.filter((file) => !isSealedMail(file))];
  if (!sealed || mail.text?.trim() || mail.html?.trim()) return { ...input, inserts };
  const { bodyInputOf, parseMail } = await import("./mime.ts");
  const inner = await parseMail(sealed.bytes).then(bodyInputOf, () => undefined);
  if (!inner) return { ...input, inserts };
  return {
    ...input,
    mail: { ...mail, text: inner.mail.text, html: inner.mail.html },
    attachments: [...attachments.filter((file) => !isSealedMail(file)), ...inner.attachments],
    inserts: [...inserts, ...inner.inserts],
  };
}

/** Shapes a mail's body, with what its delivery report or invitation says in front. An empty body says why. */
export async function readBody(stored: BodyInput, options: ShapeOptions): Promise<ShownBody> {
  let startedAt = performance.now();
  try {
    const input = await unsealed(stored);
    const calendar = input.inserts.some(isInvitation) ? await import("./calendar/mod.ts") : undefined;
    startedAt = performance.now();
    return { ...shapeBody(input, options, calendar), ms: performance.now() - startedAt };
  } catch (error) {
    const because = error instanceof CannotRead ? error.message : undefined;
    return { ...notShown("message", because), ms: performance.now() - startedAt };
  }
}
