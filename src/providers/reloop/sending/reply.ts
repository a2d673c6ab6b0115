import type { Mailbox } from "../../../backend/mailboxes.ts";
import type { OutgoingMail } from "../../../backend/sending.ts";
import { sameAddress } from "../../../support/address.ts";
import { attempt, invalid, ToolError } from "../../../support/errors.ts";
import { fetchThreadOf, ON_MESSAGE } from "../reading/lookups.ts";
import { fetchNewestSent } from "../reading/sent.ts";
import { entity, path, text, texts, type Wire } from "../wire.ts";
import { formatAll, reachOf } from "./addresses.ts";
import { requireOnlyBasicFields } from "./limits.ts";
import { fromMailbox, type Plan, planTransactional, type ReloopCall } from "./plan.ts";

/** The sender wrote it, so only a Message-ID of the usual form is put in a header or shown to the model. */
const MESSAGE_ID = /^<[\w.+=$%/-]{1,150}@[\w.-]{1,100}>$/;
const MAX_REFERENCES = 20;

/** The thread that a mail is in, where that can be found. */
export async function threadIdOf(id: string, { request }: ReloopCall): Promise<string | undefined> {
  if (id.startsWith("eml_")) {
    // Only the sent list of a newer install tells it.
    const sent = await attempt(fetchNewestSent(request));
    return sent instanceof ToolError ? undefined : sent.find((mail) => mail.id === id)?.threadId;
  }
  const thread = await attempt(fetchThreadOf(request, id));
  return thread instanceof ToolError || !thread?.id.startsWith("thr_") ? undefined : thread.id;
}

async function receivingMailbox(original: Wire, { mailboxes }: ReloopCall): Promise<Mailbox> {
  const mailbox = (await mailboxes.list()).find(({ id }) => id === original.mailboxId);
  if (mailbox) return mailbox;
  const fix = "Use email_send from one of the mailboxes in list_mailboxes.";
  throw new ToolError({ code: "not_found", message: "The mailbox that received this mail no longer exists.", fix });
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

/** Reloop makes up a sent mail's Message-ID as it sends, and shows it only where it keeps the raw mail. */
function ownMessageId(log: Wire): string | undefined {
  const [head = ""] = (text(log.rawMessage) ?? "").split(/\r?\n\r?\n/, 1);
  return /^message-id:\s*(<[^<>]+>)/im.exec(head)?.[1] ?? text(log.messageId);
}

/** Sends a reply as any other mail, with the headers that keep it in its thread. */
function planInThread(mail: OutgoingMail, parent: Wire, threadId: string | undefined): Plan {
  const plan = planTransactional(mail);
  const body = { ...plan.body, headers: threadHeadersOf(parent), thread_id: threadId };
  return { ...plan, body, otherWay: asNewMail(plan.mail, parent) };
}

/** The reply route takes a sent mail only on newer installs, and there writes to its first recipient alone. */
async function planFollowUp(mail: OutgoingMail, id: string, context: ReloopCall): Promise<Plan> {
  const { request, call } = context;
  const log = await request({
    path: path`/api/logs/v1/emails/${id}`,
    on: ON_MESSAGE,
    read: (body) => entity(body, "an email log"),
  });
  const threadId = await threadIdOf(id, context);
  const parent = { messageId: ownMessageId(log) };
  if (!threadId && !threadHeadersOf(parent)["In-Reply-To"]) {
    call.warn("Reloop does not tell this mail's Message-ID, so only the subject ties the follow-up to it.");
  }
  return planInThread(mail, parent, threadId);
}

/**
 * Reloop's reply route takes sender, recipient and subject from the original, so it is used only where those are the
 * ones asked for. The reply-all route is never used: older installs ignore its `cc` and copy everyone.
 */
export async function planReply(asked: OutgoingMail, id: string, context: ReloopCall): Promise<Plan> {
  requireOnlyBasicFields(asked, "reply");
  if (id.startsWith("eml_")) return await planFollowUp(asked, id, context);
  const original = await context.request({
    path: path`/api/inbox/v1/messages/${id}`,
    on: ON_MESSAGE,
    read: (body) => entity(body, "a message"),
  });
  const mailbox = await receivingMailbox(original, context);
  const mail = fromMailbox(asked, mailbox, context);
  const answeredAt = Date.parse(text(original.createdAt) ?? "");
  const target = reachOf(texts(original.replyTo).join(", ") || (text(original.fromEmail) ?? ""));
  const reachesTarget = mail.to.length === 1 && sameAddress(mail.to[0]!.address, target ?? "");
  // Reloop puts the mailbox's name before its address, and could take an address in that name for the sender.
  const isNameSafe = !mailbox.displayName?.replace(mailbox.address, "").includes("@");
  // Older installs know the prefix only in this exact case.
  const hasSubject = (text(original.subject) ?? "").replace(/^(?!Re:)/, "Re: ").trim() === mail.subject;
  if (reachesTarget && isNameSafe && hasSubject) {
    // Newer installs take `to`, and so keep the recipient's name. Older ones drop it, and reach the same address.
    const body = {
      text: mail.text,
      html: mail.html,
      to: formatAll(mail.to),
      cc: formatAll(mail.cc),
      bcc: formatAll(mail.bcc),
    };
    return {
      mail,
      way: "reply",
      path: path`/api/inbox/v1/messages/${id}/reply`,
      body,
      otherWay: asNewMail(mail, original),
      answeredAt,
    };
  }
  if (mailbox.status && mailbox.status !== "active") {
    throw invalid(
      `The mailbox ${mailbox.address} is ${mailbox.status}.`,
      "Tell the user: it cannot send until enabled.",
    );
  }
  return { ...planInThread(mail, original, await threadIdOf(id, context)), answeredAt };
}
