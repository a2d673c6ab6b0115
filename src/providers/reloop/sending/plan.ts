import type { Mailbox } from "../../../backend/mailboxes.ts";
import type { Services } from "../../../backend/mod.ts";
import type { Call } from "../../../backend/provider.ts";
import type { OutgoingMail } from "../../../backend/sending.ts";
import { formatAddress, sameAddress } from "../../../support/address.ts";
import { attempt, invalid, quote, ToolError, unless } from "../../../support/errors.ts";
import { domainOf } from "../../../support/hostname.ts";
import type { Requester } from "../request.ts";
import type { Wire } from "../wire.ts";
import { formatAll } from "./addresses.ts";
import { transactionalFields } from "./limits.ts";

/** What sending needs of one call. */
export interface ReloopCall extends Pick<Services, "mailboxes" | "domains"> {
  request: Requester;
  call: Call;
}

/** One of Reloop's ways to send, chosen for one mail. */
export interface Plan {
  /** The mail as it will really leave. */
  mail: OutgoingMail;
  /** `transactional` is the mail service's route. The other two are the inbox's, which keeps keys in its own way. */
  way: "transactional" | "reply" | "scheduled";
  path: string;
  /** The request, but for its files. */
  body: Wire;
  /** What to do if Reloop refuses the subject or the sender's name, where the caller did not choose them. */
  otherWay?: string;
  /** For a reply, when the mail that it answers arrived. */
  answeredAt?: number;
}

/** Reloop wants a subject even where a template's own replaces it. */
const TEMPLATE_SUBJECT = "(the template's subject)";

function contentOf({ to, cc, bcc, subject, text, html }: OutgoingMail): Wire {
  return { to: formatAll(to), cc: formatAll(cc), bcc: formatAll(bcc), subject, text, html };
}

/** Sends at once, from any verified domain. */
export function planTransactional(asked: OutgoingMail): Plan {
  const mail = asked.template && !asked.subject ? { ...asked, subject: TEMPLATE_SUBJECT } : asked;
  const body = {
    from: formatAddress(mail.from),
    ...contentOf(mail),
    reply_to: formatAll(mail.replyTo),
    headers: mail.headers,
    tags: mail.tags,
    template: mail.template,
    scheduled_at: mail.scheduledAt,
    channel_id: mail.channelId,
  };
  return { mail, way: "transactional", path: "/api/mail/v1/send", body };
}

/** The mailbox that has a mail's `from` address, if there is one. */
export async function mailboxOf({ from }: OutgoingMail, { mailboxes }: ReloopCall): Promise<Mailbox | undefined> {
  const all = await unless(mailboxes.list(), "not_found");
  return all?.find(({ address }) => sameAddress(address, from.address));
}

/** The mail as an inbox route sends it: under the mailbox's own name. */
export function fromMailbox(mail: OutgoingMail, { address, displayName }: Mailbox, { call }: ReloopCall): OutgoingMail {
  const { name } = mail.from;
  if (name && name !== displayName) {
    call.warn(`This mail goes out under the mailbox's own name, not as ${quote(name)}.`);
  }
  return { ...mail, from: { address, name: displayName } };
}

/** Reloop checks the domain only when the mail is due, and tells no one if it then fails. */
async function warnIfUnableToSend({ address }: Mailbox, { domains, call }: ReloopCall): Promise<void> {
  const domain = await attempt(domains.find(domainOf(address).toLowerCase()));
  if (domain instanceof ToolError || (domain?.status === "active" && domain.sending && !domain.problem)) return;
  call.warn(
    `${domainOf(address)} cannot send mail now. If that is still so when this mail is due, Reloop drops it without ` +
      "notice. verify_domain shows what is missing.",
  );
}

/** Only the inbox route really waits, unless the operator vouches for the transactional one. */
export async function planScheduled(asked: OutgoingMail, context: ReloopCall, isNative: boolean): Promise<Plan> {
  const extras = transactionalFields(asked);
  const mailbox = extras.length > 0 ? undefined : await mailboxOf(asked, context);
  if (!mailbox) {
    if (isNative) return planTransactional(asked);
    const obstacle = extras.length > 0 ? `it has ${extras.join(" and ")}` : "its from address is not a mailbox";
    throw invalid(
      `This mail cannot be scheduled, because ${obstacle}. Reloop would send it at once, so nothing was sent.`,
      "Send it from a mailbox (list_mailboxes, create_mailbox) without replyTo, headers, tags, template or channelId. " +
        "Or the operator can set POSTERN_NATIVE_SCHEDULING=true if this instance's send route really holds mail.",
    );
  }
  if (mailbox.status && mailbox.status !== "active") {
    throw invalid(`The mailbox ${mailbox.address} is ${mailbox.status}.`, "Schedule it from an active mailbox.");
  }
  const mail = fromMailbox(asked, mailbox, context);
  await warnIfUnableToSend(mailbox, context);
  const body = { mailboxId: mailbox.id, ...contentOf(mail), scheduledAt: mail.scheduledAt };
  return { mail, way: "scheduled", path: "/api/inbox/v1/messages/send", body };
}
