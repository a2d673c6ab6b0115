import type { Call, Wording } from "../backend/provider.ts";
import type { Delivery, OutgoingMail } from "../backend/sending.ts";
import type { Sent } from "./types.ts";

const REPEAT_NOTE = "This mail was already sent, so this is the first result and nothing new went out. " +
  "To send it again on purpose, pass a new idempotencyKey.";
const SCHEDULED_REPEAT_NOTE = "This mail was already scheduled, so this is the first result and nothing new was. " +
  "If it has been cancelled since, it will not leave: pass a new idempotencyKey to schedule it again.";
const DRAFTS_ONLY_NOTE = "Nothing was sent: this server only saves drafts. Tell the user that it waits in Drafts.";

/** The result of a send, with a warning for each way in which it differs from what was asked. */
export function reportSend(delivery: Delivery, mail: OutgoingMail, wording: Wording, { warn }: Call): Sent {
  const { receipt, replayed, refused = [] } = delivery;
  if (replayed) warn(receipt.status === "scheduled" ? SCHEDULED_REPEAT_NOTE : REPEAT_NOTE);
  else if (mail.scheduledAt && receipt.status !== "scheduled") {
    warn(`${wording.name} sent it at once, without waiting.`);
  }
  for (const [reason, alike] of Map.groupBy(refused, ({ reason }) => reason)) {
    warn(`Not sent to ${alike.map(({ address }) => address).join(", ")}: ${reason}`);
  }
  const sent = { ...receipt, duplicate: replayed };
  return refused.length > 0 ? { ...sent, refused: refused.map(({ address }) => address) } : sent;
}

/** The result of saving a draft. `wasForced` when the tool asked for a send. */
export function reportDraft({ receipt, replayed }: Delivery, wasForced: boolean, { warn }: Call): Sent {
  if (wasForced) warn(DRAFTS_ONLY_NOTE);
  if (replayed) warn("This draft was already there, so no second one was made.");
  return { ...receipt, status: "draft", duplicate: replayed };
}
