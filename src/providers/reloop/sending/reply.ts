import type { Mailbox } from "../../../backend/mailboxes.ts";
import type { OutgoingMail } from "../../../backend/sending.ts";
import { bareAddress, sameAddress } from "../../../support/address.ts";
import { cutEnd } from "../../../support/cut.ts";
import { attempt, invalid, ToolError } from "../../../support/errors.ts";
import { fetchThreadOf } from "../reading/lookups.ts";
import { entity, path, text, texts, type Wire } from "../wire.ts";
import { formatAll, reachOf } from "./addresses.ts";
import { MAX_SUBJECT_LENGTH, requireOnlyBasicFields } from "./limits.ts";
import { fromMailbox, type Plan, planTransactional, type ReloopCall } from "./plan.ts";

const PREFIX = "Re: ";
/** The sender wrote it, so only a Message-ID of the usual form is put in a header or shown to the model. */
const MESSAGE_ID = /^<[\w.+=$%/-]{1,150}@[\w.-]{1,100}>$/;
const MAX_REFERENCES = 20;

/** The thread that a received mail is in, where that can be found. */
export async function threadIdOf(id: string, { request }: ReloopCall): Promise<string | undefined> {
  const thread = await attempt(fetchThreadOf(request, id));
  return thread instanceof ToolError || !thread?.id.startsWith("thr_") ? undefined : thread.id;
}

async function receivingMailbox(original: Wire, { mailboxes }: ReloopCall): Promise<Mailbox> {
  const mailbox = (await mailboxes.list()).find(({ id }) => id === original.mailboxId);
  if (mailbox) return mailbox;
  const fix = "Use email_send from one of the mailboxes in list_mailboxes.";
  throw new ToolError({ code: "not_found", message: "The mailbox that received this mail no longer exists.", fix });
}

/** The address that a mail program would answer, which is never one inside a display name. */
async function firstAddressIn(header: string): Promise<string> {
  const { addressParser } = await import("postal-mime");
  const address = bareAddress(addressParser(header, { flatten: true })[0]?.address ?? "");
  if (address) return address;
  throw invalid("This mail has no address that can be answered.", "If the user knows the right one, use email_send.");
}

function threadHeadersOf(original: Wire): Record<string, string> {
  const id = text(original.messageId) ?? "";
  if (!MESSAGE_ID.test(id)) return {};
  const earlier = texts(original.references).filter((reference) => MESSAGE_ID.test(reference));
  return { "In-Reply-To": id, References: [...earlier.slice(-MAX_REFERENCES), id].join(" ") };
}

function asNewMail({ from, to }: OutgoingMail, original: Wire): string {
  const parent = threadHeadersOf(original)["In-Reply-To"];
  return `A reply cannot change that. Send it with email_send instead, from ${from.address} to ${to[0]!.address}, ` +
    `with a subject in Latin letters${parent ? ` and headers {"In-Reply-To":"${parent}"}` : ""}.`;
}

/**
 * Reloop's reply route takes sender, recipient and subject from the original. Where it would misread an address or
 * find the subject too long, the transactional route sends the reply, with the headers that keep it in its thread.
 * The reply-all route is never used: older installs ignore its `cc` and copy everyone.
 */
export async function planReply(asked: OutgoingMail, id: string, context: ReloopCall): Promise<Plan> {
  requireOnlyBasicFields(asked, "reply");
  const original = await context.request({
    path: path`/api/inbox/v1/messages/${id}`,
    on: { 404: { fix: "Answer a received mail, by its id from read_mailbox." } },
    read: (body) => entity(body, "a message"),
  });
  const mailbox = await receivingMailbox(original, context);
  const header = texts(original.replyTo).join(", ") || (text(original.fromEmail) ?? "");
  // Reloop puts the mailbox's name before its address, and could take an address in that name for the sender.
  const isReadRightly = reachOf(header) !== undefined &&
    !mailbox.displayName?.replace(mailbox.address, "").includes("@");
  const target = reachOf(header) ?? await firstAddressIn(header);
  const address = asked.to.find((one) => sameAddress(one.address, target))?.address ?? target;
  const inherited = text(original.subject) ?? "";
  const subject = cutEnd(inherited.replace(/^(?!re:)/i, PREFIX).replace(/\p{Cc}+/gu, " "), MAX_SUBJECT_LENGTH);
  const mail = { ...fromMailbox(asked, mailbox, context), to: [{ address }], subject };
  const otherWay = asNewMail(mail, original);

  // Older installs know the prefix only in this exact case.
  const fits = inherited.replace(/^(?!Re:)/, PREFIX).length <= MAX_SUBJECT_LENGTH;
  if (isReadRightly && fits) {
    const body = { text: mail.text, html: mail.html, cc: formatAll(mail.cc), bcc: formatAll(mail.bcc) };
    return { mail, way: "reply", path: path`/api/inbox/v1/messages/${id}/reply`, body, otherWay };
  }
  if (mailbox.status && mailbox.status !== "active") {
    throw invalid(
      `The mailbox ${mailbox.address} is ${mailbox.status}.`,
      "Tell the user: it cannot send until enabled.",
    );
  }
  const plan = planTransactional(mail);
  const body = { ...plan.body, headers: threadHeadersOf(original), thread_id: await threadIdOf(id, context) };
  return { ...plan, body, otherWay };
}
