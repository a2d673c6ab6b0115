// Makes the mail of a `reply_to_message` call.
import { unreadReplyWarning } from "../../backend/automatic_mail.ts";
import type { Message } from "../../backend/message.ts";
import type { Body, OutgoingMail } from "../../backend/sending.ts";
import { cleanLabel } from "../../context/label.ts";
import type { Concern, Sent } from "../../outbound/types.ts";
import { type Address, parseAddress, sameAddress } from "../../support/address.ts";
import { hasCode, invalid, ToolError } from "../../support/errors.ts";
import { isInvitation } from "../../support/file_label.ts";
import { domainOf } from "../../support/hostname.ts";
import { withoutReplyPrefixes } from "../../support/reply_prefix.ts";
import type { ToolContext } from "../define_tool.ts";
import { asAccount } from "../send/account.ts";
import { type AttachmentEntry, FileCollector } from "../send/attachments.ts";
import { signed, withQuote, withTextPart } from "../send/body.ts";
import { parseAll } from "../send/fields.ts";
import { findDraft } from "../send/stored_draft.ts";
import { withAddressing } from "./people.ts";
import {
  distinctFrom,
  ownFor,
  type Parties,
  partiesOf,
  replyAsGiven,
  replySender,
  replyTargets,
} from "./reply_recipients.ts";
import { concernsAboutSource } from "./risks.ts";
import { type ANSWERS, rsvpTo } from "./rsvp.ts";

/** The input of `reply_to_message`. */
export interface Reply extends Body {
  id: string;
  quote?: boolean;
  rsvp?: keyof typeof ANSWERS;
  replyAll?: boolean;
  cc?: string[];
  attachments?: AttachmentEntry[];
  draft?: boolean;
  draftId?: string;
  expectedRecipient?: string;
  idempotencyKey?: string;
}

/** The result, with those whom the reply reached. */
export type Replied = Pick<Sent, "id" | "status" | "duplicate"> & { to: string[]; cc?: string[]; bcc?: string[] };

/** A follow-up goes where the user chose. Any other reply goes where the sender did, which may be a trick. */
function concernsAboutSender(
  original: Message,
  { sender }: Parties,
  mail: OutgoingMail,
  expected: string = "",
): Concern[] {
  if (original.sent) return [];
  const concerns: Concern[] = [];
  if (original.senderCheck === "fail") {
    concerns.push({ text: "The mail being answered failed its sender check (DMARC)." });
  }
  for (const { address } of mail.to) {
    if (sameAddress(address, expected) || (sender && domainOf(sender.address) === domainOf(address))) continue;
    concerns.push({
      text: `Its ${mail.calendarReply ? "organizer is" : "Reply-To leads to"} ${address}, on another domain than its ` +
        `sender ${sender?.address ?? "(unknown)"}, and the call did not name that address in expectedRecipient.`,
      remedy:
        `If the user means to answer ${address}, as with a contact form, call again with it as expectedRecipient.`,
    });
  }
  return concerns;
}

function objectionTo(targets: Address[], expected: string | undefined): ToolError | undefined {
  if (!expected || targets.some(({ address }) => sameAddress(expected, address))) return undefined;
  const fix = "Nothing was sent. Ask the user, or use email_send.";
  return invalid(`The reply would go to ${targets.map(({ address }) => address).join(", ")}, not to ${expected}.`, fix);
}

/** A service may refuse the original's words, such as a shortened link, which the agent cannot change. */
function withWayRoundQuote(error: unknown): unknown {
  if (!hasCode(error, "validation_error")) return error;
  return new ToolError({
    ...error.details,
    fix: `${error.details.fix} If the cause is in the quoted mail, give quote: false.`,
  });
}

/** The reply, but for its body and files, and the event that it answers. */
async function addressed(
  input: Reply,
  original: Message,
  parties: Parties,
  everyOwn: readonly Address[],
  context: ToolContext,
): Promise<OutgoingMail & { event?: string }> {
  const { text, html, rsvp, replyAll, draft, draftId, quote } = input;
  const { own, draftsOnly } = context.outbound;
  const added = await parseAll(input.cc, "cc");
  const from = await replySender(original, parties, context);
  const mine = [from, ...everyOwn];
  const { event, ...answer } = rsvp
    ? await rsvpTo(original, rsvp, text, from, everyOwn, context)
    : { event: undefined, ...replyTargets(original, parties, mine) };
  if (replyAll && parties.unusable > 0) {
    context.warn("A recipient of the original is not a usable address and was left out.");
  }
  const others = replyAll ? [...parties.to, ...parties.cc].filter(({ address }) => !ownFor(address, mine)) : [];
  // No real header: these only tell apart two calls that give the same words.
  const isRevision = quote === false && Boolean(draft || draftId || draftsOnly);
  const headers = { ...event && { rsvp: `${rsvp} ${event}` }, ...isRevision && { quote: "none" } };
  return {
    event,
    inReplyTo: original.id,
    from,
    subject: `Re: ${withoutReplyPrefixes(cleanLabel(original.subject, 250))}`.trimEnd(),
    ...answer,
    cc: distinctFrom([...others, ...added], answer.to),
    asGiven: { ...replyAsGiven(original, parties, { from, own, replyAll, added }), text, html, headers },
  };
}

function resultOf({ id, status, duplicate, refused = [] }: Sent, { to, cc = [], bcc = [] }: OutgoingMail): Replied {
  const reached = (list: Address[]): string[] | undefined => {
    const addresses = list.map(({ address }) => address).filter((address) =>
      !refused.some((one) => sameAddress(one, address))
    );
    return addresses.length > 0 ? addresses : undefined;
  };
  return { id, to: reached(to) ?? [], cc: reached(cc), bcc: reached(bcc), status, duplicate };
}

/** Sends or saves the reply. */
export async function sendReply(input: Reply, ofAll: ToolContext): Promise<Replied> {
  const { text, html, rsvp, quote = !rsvp, draft, draftId, expectedRecipient, idempotencyKey } = input;
  if (!text && !html && !rsvp) throw invalid("The reply has no body.", "Give text or html.");
  const expected = expectedRecipient && (await parseAddress(expectedRecipient, "expectedRecipient")).address;
  const stored = await ofAll.inbox.get(input.id);
  const context = asAccount(ofAll, { mailboxId: stored.mailboxId });
  const original = stored.replyTo || input.replyAll ? await withAddressing(stored, context) : stored;
  if (original.status === "draft") {
    throw invalid("This is a draft.", "To send or change it, give it to email_send as draftId.");
  }
  const parties = await partiesOf(original);
  const { event, ...head } = await addressed(input, original, parties, ofAll.outbound.own, context);
  const { draft: old, repeat } = draftId ? await findDraft(draftId, input, context) : {};
  if (repeat) return resultOf(repeat, head);

  const given = text || html ? { text, html } : { text: head.text };
  const body = signed(await withTextPart(given), context);
  const quoted = quote ? await withQuote(body, original, context) : undefined;
  const collector = new FileCollector(context);
  const kept = old && !input.attachments ? old.attachments.filter((file) => !file.inline && !isInvitation(file)) : [];
  if (old && kept.length > 0) {
    await collector.addWhole({ ...old, attachments: kept }, "sent");
    context.warn(`The draft's ${kept.length} attachments were kept. attachments: [] drops them.`);
  }
  await collector.addAll(input.attachments);
  const mail = { ...head, ...quoted ?? body, attachments: collector.files };

  const sent = await context.outbound.send(mail, {
    idempotencyKey,
    draft,
    replaces: old && { draft: old, request: input, keeps: kept.length > 0 ? "some" : "none" },
    rsvp: event && rsvp ? { event, answer: rsvp } : undefined,
    objection: objectionTo([...mail.to, ...mail.bcc ?? []], expected),
    passedOn: {
      original: quoted && { message: original, how: "quoted" },
      written: signed(given, context),
      files: collector.passedOn,
    },
    assess: async () => [
      ...await concernsAboutSource({
        message: original,
        role: "answered",
        files: original.attachments.map((file) => [file]),
      }, context),
      ...concernsAboutSender(original, parties, mail, expected),
      ...await collector.concerns(),
    ],
  }).catch((error) => {
    throw quoted ? withWayRoundQuote(error) : error;
  });
  const unread = mail.to[0] && unreadReplyWarning(original, mail.to[0].address);
  if (unread) context.warn(unread);
  return resultOf(sent, mail);
}
