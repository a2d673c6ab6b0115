import type { Call, Caller, Wording } from "../backend/provider.ts";
import { type Delivery, type OutgoingMail, type Receipt, recipientsOf, type Sender } from "../backend/sending.ts";
import type { Config } from "../config/config.ts";
import { invalid, type ToolError } from "../support/errors.ts";
import { requireAllowed } from "./allowlist.ts";
import { type Ask, requireApproval } from "./approval.ts";
import { DuplicateGuard } from "./duplicate_guard.ts";
import { requireSafeHeaders } from "./headers.ts";
import { identify } from "./identity.ts";

/** What the gate needs to know besides the mail. */
export interface SendOptions {
  /** The caller's own key. A new one sends the same mail again on purpose. */
  idempotencyKey?: string;
  /** Sentences that say why this mail is risky enough to ask the person. */
  concerns?: string[];
  /** Addresses that the backend should not mail, but might. The allowlist must hold them too. */
  mayAlsoReach?: string[];
  /** Stops the mail unless the person is asked and approves. */
  objection?: ToolError;
}

/** A mail that is out, by this call or an earlier one. */
export type Sent = Receipt & {
  /** Whether an earlier call sent it. */
  duplicate: boolean;
};

/** The only way for a tool to send mail. */
export interface Outbound {
  /** Sends a mail once, if the operator's settings and the person allow it. */
  send(mail: OutgoingMail, options?: SendOptions): Promise<Sent>;
}

/** Opens the gate for one call. */
export type Gate = (caller: Caller, call: Call, sender: Sender, ask: Ask) => Outbound;

const REPEAT_NOTE = "This mail was already sent, so this is the first result and nothing new went out. " +
  "To send it again on purpose, pass a new idempotencyKey.";

function requireFuture({ scheduledAt }: OutgoingMail, { whereToLook }: Wording): void {
  if (!scheduledAt || Date.parse(scheduledAt) > Date.now()) return;
  throw invalid(
    `scheduledAt is not in the future. It is now ${new Date().toISOString()}.`,
    `Give a later time. If this is a retry, first check in ${whereToLook} that the mail has not gone out.`,
  );
}

function warnOfRefused({ refused = [] }: Delivery, call: Call): void {
  for (const [reason, alike] of Map.groupBy(refused, ({ reason }) => reason)) {
    call.warn(`Not sent to ${alike.map(({ address }) => address).join(", ")}: ${reason}`);
  }
}

/** Makes the gate that every send passes. Its duplicate guard is all that outlives a request. */
export function createGate(
  { allowedRecipients, confirm }: Pick<Config, "allowedRecipients" | "confirm">,
  wording: Wording,
): Gate {
  const guard = new DuplicateGuard();
  return (caller, call, sender, ask) => ({
    async send(mail, { idempotencyKey, concerns = [], mayAlsoReach = [], objection } = {}): Promise<Sent> {
      const recipients = recipientsOf(mail);
      requireSafeHeaders(mail);
      if (allowedRecipients) requireAllowed([...recipients, ...mayAlsoReach], allowedRecipients);
      const mustAsk = confirm === "always" || (confirm === "risky" && concerns.length > 0 && !allowedRecipients);
      if (objection && !mustAsk) throw objection;

      const identity = await identify(caller.id, mail, idempotencyKey);
      // A retry can come after the time has passed. Refusing that would invite the same mail with another time.
      if (!guard.remembers(identity)) requireFuture(mail, wording);
      const delivery = await guard.sendOnce(identity, await sender.route(mail), async () => {
        const reasons = objection ? [...concerns, objection.message] : concerns;
        if (mustAsk) await requireApproval(mail, { concerns: reasons, idempotencyKey }, ask);
        call.signal.throwIfAborted();
      });

      const sent = { ...delivery.receipt, duplicate: delivery.replayed };
      if (sent.duplicate) call.warn(REPEAT_NOTE);
      else if (mail.scheduledAt && sent.status !== "scheduled") {
        call.warn(`${wording.name} sent it at once, without waiting.`);
      }
      warnOfRefused(delivery, call);
      return sent;
    },
  });
}
