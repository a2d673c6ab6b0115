import type { OutgoingMail, Route, Sender } from "../../../backend/sending.ts";
import { attempt, hasCode, ToolError } from "../../../support/errors.ts";
import { domainOf } from "../../../support/hostname.ts";
import { saveDraft } from "./drafts.ts";
import type { Ledger } from "./ledger.ts";
import { requireSendable } from "./limits.ts";
import { SentLog } from "./log.ts";
import { mailedBefore } from "./mailed_before.ts";
import { type Plan, planScheduled, planTransactional, type ReloopCall } from "./plan.ts";
import { planReply } from "./reply.ts";
import { ReloopRoute } from "./route.ts";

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
      const plan = await planFor(mail);
      requireSendable(plan.mail);
      return new ReloopRoute(plan, context, ledger);
    },
    saveDraft: (mail) => saveDraft(mail, context),
    mailedBefore: (from, addresses) => mailedBefore(new SentLog(context.request), from, addresses),
  };
}
