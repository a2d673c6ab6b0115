import type { Call } from "../backend/mod.ts";
import { type OutgoingMail, recipientsOf, type Sender } from "../backend/sending.ts";
import type { Config } from "../config/config.ts";
import { invalid, type ToolError } from "../support/errors.ts";
import { requireAllowed } from "./allowlist.ts";
import { type Ask, requireApproval } from "./approval.ts";
import { DuplicateGuard, type Sent } from "./duplicate_guard.ts";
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

/** The only way for a tool to send mail. */
export interface Outbound {
  /** Sends a mail once, if the operator's settings and the person allow it. */
  send(mail: OutgoingMail, options?: SendOptions): Promise<Sent>;
}

/** Opens the gate for one call. */
export type Gate = (call: Call, sender: Sender, ask: Ask) => Outbound;

const REPEAT_NOTE = "This mail was already sent, so this is the first result and nothing new went out. " +
  "To send it again on purpose, pass a new idempotencyKey.";

function requireFuture({ scheduledAt }: OutgoingMail): void {
  if (!scheduledAt || Date.parse(scheduledAt) > Date.now()) return;
  throw invalid(
    `scheduledAt is not in the future. It is now ${new Date().toISOString()}.`,
    "Give a later time. If this is a retry, first check in Reloop's dashboard that the mail has not gone out.",
  );
}

async function warnOfDropped(recipients: string[], sent: Sent, sender: Sender, call: Call): Promise<void> {
  // Losing the only recipient is an error, so there is nothing to look up.
  if (recipients.length < 2) return;
  const accepted = await sender.acceptedRecipients(sent);
  const dropped = accepted ? recipients.filter((address) => !accepted.includes(address.toLowerCase())) : [];
  if (dropped.length > 0) {
    call.warn(`Not sent to ${dropped.join(", ")}: Reloop drops blocked and suppressed addresses.`);
  }
}

/** Makes the gate that every send passes. Its duplicate guard is all that outlives a request. */
export function createGate({ allowedRecipients, confirm }: Pick<Config, "allowedRecipients" | "confirm">): Gate {
  const guard = new DuplicateGuard();
  return (call, sender, ask) => ({
    async send(mail, { idempotencyKey, concerns = [], mayAlsoReach = [], objection } = {}): Promise<Sent> {
      const recipients = recipientsOf(mail);
      requireSafeHeaders(mail);
      if (allowedRecipients) requireAllowed([...recipients, ...mayAlsoReach], allowedRecipients);
      const mustAsk = confirm === "always" || (confirm === "risky" && concerns.length > 0 && !allowedRecipients);
      if (objection && !mustAsk) throw objection;

      const identity = await identify(call.apiKey, mail, idempotencyKey);
      // A retry can come after the time has passed. Refusing that would invite the same mail with another time.
      if (!guard.remembers(identity)) requireFuture(mail);
      const sent = await guard.sendOnce(identity, await sender.route(mail), async () => {
        const reasons = objection ? [...concerns, objection.message] : concerns;
        if (mustAsk) await requireApproval(mail, { concerns: reasons, idempotencyKey }, ask);
        call.signal.throwIfAborted();
      });

      if (sent.duplicate) call.warn(REPEAT_NOTE);
      else if (mail.scheduledAt && sent.status !== "scheduled") call.warn("Reloop sent it at once, without waiting.");
      await warnOfDropped(recipients, sent, sender, call);
      return sent;
    },
  });
}
