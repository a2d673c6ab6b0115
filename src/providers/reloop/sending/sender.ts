import { CALENDAR_REPLY_TYPE, type OutgoingMail, type Route, type Sender } from "../../../backend/sending.ts";
import { attempt, hasCode, ToolError } from "../../../support/errors.ts";
import { domainOf } from "../../../support/hostname.ts";
import { saveDraft, tiesOfDraft } from "./drafts.ts";
import type { Ledger } from "./ledger.ts";
import { requireSendable } from "./limits.ts";
import { SentLog } from "./log.ts";
import { mailedBefore } from "./mailed_before.ts";
import { type Plan, planScheduled, planTransactional, type ReloopCall } from "./plan.ts";
import { planReply } from "./reply.ts";
import { ReloopRoute } from "./route.ts";

/** Reloop has no field for a calendar part, but keeps the type that an attachment is given. */
function withCalendarAttached({ calendarReply, ...mail }: OutgoingMail): OutgoingMail {
  if (!calendarReply) return mail;
  const file = {
    filename: "reply.ics",
    contentType: CALENDAR_REPLY_TYPE,
    bytes: new TextEncoder().encode(calendarReply),
  };
  return { ...mail, attachments: [...mail.attachments ?? [], file] };
}

/** Every route of Reloop's needs a To. For a mail to Bcc alone, mail programs put the sender there. */
function withRecipientShown(mail: OutgoingMail, { call }: ReloopCall): OutgoingMail {
  if (mail.to.length > 0) return mail;
  if (mail.cc?.length) return { ...mail, to: mail.cc, cc: [] };
  call.warn("Reloop needs a To, so the mail is addressed to its sender too.");
  return { ...mail, to: [mail.from] };
}

/** Reloop's sending side, for one call. */
export function createSender(context: ReloopCall, ledger: Ledger, nativeScheduling: boolean): Sender {
  function planFor(mail: OutgoingMail): Plan | Promise<Plan> {
    if (mail.inReplyTo) return planReply(mail, mail.inReplyTo, context);
    return mail.scheduledAt ? planScheduled(mail, context, nativeScheduling) : planTransactional(mail);
  }

  return {
    own: [],
    async maySendFrom(address): Promise<boolean> {
      const domain = domainOf(address).toLowerCase();
      const found = await attempt(context.domains.find(domain));
      if (!hasCode(found, "forbidden")) return found !== undefined;
      // A key that may not list domains is limited to its mailboxes.
      const mailboxes = await attempt(context.mailboxes.list());
      return mailboxes instanceof ToolError || mailboxes.some((own) => domainOf(own.address).toLowerCase() === domain);
    },
    async route(mail): Promise<Route> {
      const plan = await planFor(withRecipientShown(withCalendarAttached(mail), context));
      requireSendable(plan.mail);
      return new ReloopRoute(plan, context, ledger);
    },
    saveDraft: (mail) => saveDraft(withCalendarAttached(mail), context),
    tiesOfDraft: (id) => tiesOfDraft(id, context),
    mailedBefore: (from, addresses) => mailedBefore(new SentLog(context.request), from, addresses),
  };
}
