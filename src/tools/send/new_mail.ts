// Makes the mail of an `email_send` call: from its fields, a forwarded mail, and the draft that it takes the place of.
import type { Message } from "../../backend/message.ts";
import type { Body, OutgoingMail } from "../../backend/sending.ts";
import { holdsForward, holdsQuote } from "../../outbound/other_mail.ts";
import type { PassedOn, Replaced, Sent } from "../../outbound/types.ts";
import { type Address, parseAddress } from "../../support/address.ts";
import { invalid, quote } from "../../support/errors.ts";
import type { ToolContext } from "../define_tool.ts";
import { instantOf } from "../fields.ts";
import { peopleIn } from "../inbox/people.ts";
import { asAccount } from "./account.ts";
import { type AttachmentEntry, FileCollector } from "./attachments.ts";
import { signed, withTextPart } from "./body.ts";
import { parseAll } from "./fields.ts";
import { forwardAsGiven, forwardedBody, forwardedSubject, linkPictures, withWayRoundForward } from "./forward.ts";
import { findDraft, recipientsOfDraft } from "./stored_draft.ts";

const RECIPIENT_FIELDS = ["to", "cc", "bcc", "replyTo"] as const;

/** The input of `email_send`. */
export interface NewMail
  extends
    Body,
    Partial<Record<typeof RECIPIENT_FIELDS[number], string[]>>,
    Pick<OutgoingMail, "headers" | "tags" | "template" | "scheduledAt" | "channelId"> {
  from?: string;
  subject?: string;
  forwardId?: string;
  attachments?: AttachmentEntry[];
  draft?: boolean;
  draftId?: string;
  idempotencyKey?: string;
}

/** The part of a mail that its body decides, and what of it the model did not write. */
type Content = Partial<OutgoingMail> & Omit<PassedOn, "files">;

function sendTimeOf(typed: string): string {
  const instant = instantOf(typed);
  if (instant) return instant;
  const fix = `Give a future ISO 8601 time with Z or an offset. It is now ${new Date().toISOString()}.`;
  throw invalid(`scheduledAt is not a date and time with a zone: ${quote(typed)}.`, fix);
}

/** The sender and its account. With no `from` that is the draft's, or else the account of the forwarded mail. */
async function senderOf(
  typed: string | undefined,
  old: Message | undefined,
  forwarded: Message | undefined,
  ofAll: ToolContext,
): Promise<{ from: Address; context: ToolContext }> {
  const given = typed === undefined
    ? old && (await peopleIn([old.from], old)).people[0]
    : await parseAddress(typed, "from");
  const context = asAccount(ofAll, { from: given?.address, mailboxId: (old ?? forwarded)?.mailboxId });
  const from = given ?? context.outbound.own[0];
  if (from) return { from, context };
  throw invalid("from is required.", "Give the address to send from.");
}

/** A draft's recipients stay until `to` is given, since a new To with an old Bcc is rarely what is meant. */
async function recipientsOf(
  input: NewMail,
  old: Message | undefined,
): Promise<Pick<OutgoingMail, typeof RECIPIENT_FIELDS[number]>> {
  const recipients = old && !input.to ? await recipientsOfDraft(old) : { to: [], cc: [], bcc: [], replyTo: [] };
  for (const field of RECIPIENT_FIELDS) if (input[field]) recipients[field] = await parseAll(input[field], field);
  return recipients;
}

function requireContent({ subject, text, html, template, forwardId, draft, draftId, attachments }: NewMail): void {
  if (template && forwardId) throw invalid("A template would replace the forwarded mail.", "Give only one of the two.");
  if (template || forwardId || draftId || (draft && (subject || text || html || attachments?.length))) return;
  if (!subject) throw invalid("subject is required.", "Give a subject.");
  if (!text && !html) {
    throw invalid("The mail has no body.", "Give text or html, or a template or forwardId where offered.");
  }
}

/** A Message-ID has an `@`, and none of Postern's ids does. */
function requireRealThreadHeaders({ headers = {} }: NewMail): void {
  const [name, value] =
    Object.entries(headers).find(([name, value]) =>
      /^(?:in-reply-to|references)$/i.test(name) && !value.includes("@")
    ) ?? [];
  if (value === undefined) return;
  throw invalid(
    `${name} takes a Message-ID, and ${quote(value)} is none, so the mail would start a new thread. Nothing was sent.`,
    `Call reply_to_message with the mail's id as id. It also follows up on the user's own mail.`,
  );
}

async function newContent({ text, html, template }: NewMail, context: ToolContext): Promise<Content> {
  if (template) return { text, html };
  const note = signed(await withTextPart({ text, html }), context);
  return { ...note, written: signed({ text, html }, context), asGiven: { text, html } };
}

async function forwardedContent(
  input: NewMail,
  stored: Message,
  collector: FileCollector,
  context: ToolContext,
): Promise<Content> {
  const message = { ...stored, html: linkPictures(stored, await collector.addWhole(stored, "forwarded")) };
  const { written, text, html } = await newContent(input, context);
  return {
    ...await forwardedBody({ text, html }, message, context),
    subject: forwardedSubject(message),
    asGiven: forwardAsGiven(input, message),
    original: { message: stored, how: "forwarded" },
    written,
  };
}

/** New words replace the whole body, with any mail that stood under the old ones. */
function noticeLossOfOriginal(old: Message, { warn }: ToolContext): void {
  if (holdsForward(old)) {
    throw invalid(
      "The draft holds a forwarded mail, which new text or html would drop. Nothing was done.",
      "Give that mail as forwardId again, with the new note. To drop it, leave draftId out.",
    );
  }
  if (holdsQuote(old)) warn("The draft's quote is gone. reply_to_message with draftId would quote the mail again.");
}

/** Gives the mail what the call leaves out of the draft that it replaces, and says how much that is. */
async function inherit(
  old: Message,
  input: NewMail,
  content: Content,
  collector: FileCollector,
  context: ToolContext,
): Promise<Replaced["keeps"]> {
  const { inReplyTo, headers } = input.forwardId ? {} : await context.outbound.lookUp.tiesOfDraft(old.id);
  Object.assign(content, {
    inReplyTo,
    headers: { ...headers, ...input.headers },
    subject: content.subject ?? old.subject,
  });
  const keepsBody = !input.text && !input.html && !input.forwardId && !input.template;
  const keepsFiles = !input.attachments && !input.forwardId;
  if (!keepsBody && !input.forwardId) noticeLossOfOriginal(old, context);
  // A picture inside the HTML belongs to the body.
  const attachments = old.attachments.filter(({ inline }) => inline ? keepsBody : keepsFiles);
  const draft = { ...old, attachments };
  const files = await collector.addWhole(draft, "sent");
  if (keepsBody) {
    Object.assign(content, { text: old.text, html: linkPictures(draft, files) ?? old.html });
    // A draft needs no approval, so the gate must not take what was put into it for the model's own words.
    content.original = { message: draft, how: "draft" };
  } else if (files.length > 0) {
    context.warn(`The draft's ${files.length} attachments were kept. attachments: [] drops them.`);
  }
  const kept = [keepsBody, ...old.attachments.some(({ inline }) => !inline) ? [keepsFiles] : []];
  return kept.every(Boolean) ? "all" : kept.some(Boolean) ? "some" : "none";
}

/** Sends or saves the mail. */
export async function sendNewMail(input: NewMail, ofAll: ToolContext): Promise<Sent> {
  requireContent(input);
  requireRealThreadHeaders(input);
  const { text, html, forwardId, draftId, draft, idempotencyKey, headers, tags, template, channelId } = input;
  const { draft: old, repeat } = draftId ? await findDraft(draftId, input, ofAll) : {};
  if (repeat) return repeat;
  const recipients = await recipientsOf(input, old);
  const scheduledAt = input.scheduledAt && sendTimeOf(input.scheduledAt);

  const forwarded = forwardId ? await ofAll.inbox.get(forwardId) : undefined;
  const { from, context } = await senderOf(input.from, old, forwarded, ofAll);
  const collector = new FileCollector(context);
  const content: Content = forwarded
    ? await forwardedContent(input, forwarded, collector, context)
    : text || html
    ? await newContent(input, context)
    : {};
  const replaces = old && { draft: old, request: input, keeps: await inherit(old, input, content, collector, context) };
  await collector.addAll(input.attachments);
  const { original, written, ...fields } = content;
  const subject = input.subject ?? content.subject ?? "";
  const mail = {
    from,
    ...recipients,
    headers,
    tags,
    template,
    channelId,
    scheduledAt,
    ...fields,
    subject,
    attachments: collector.files,
  };
  return await context.outbound.send(mail, {
    idempotencyKey,
    draft,
    replaces,
    passedOn: { original, written, files: collector.passedOn },
    assess: () => collector.concerns(),
  }).catch((error) => {
    throw forwardId ? withWayRoundForward(error) : error;
  });
}
