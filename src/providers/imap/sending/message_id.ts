import { createHash } from "node:crypto";
import type { OutgoingMail, SendIdentity } from "../../../backend/sending.ts";
import { REPEAT_WINDOW_MS } from "../../../backend/sending.ts";
import { domainOf } from "../../../support/hostname.ts";

/** How long a mail keeps one Message-ID. It must change, since recipients drop a mail whose id they have seen. */
const PERIOD_MS = { sent: REPEAT_WINDOW_MS, draft: 24 * REPEAT_WINDOW_MS };

/**
 * The Message-ID that a mail gets at `now`, and the one that it would have had a period earlier. Any process derives
 * the same two. Neither depends on the password or the Bcc list, so a recipient can test guesses of neither.
 */
export function messageIdsOf(
  kind: keyof typeof PERIOD_MS,
  { from }: OutgoingMail,
  identity: SendIdentity,
  now: number = Date.now(),
): [current: string, previous: string] {
  const idIn = (period: number): string => {
    const hash = createHash("sha256").update(`${identity.withoutBcc} ${period}`).digest("hex");
    return `<${hash.slice(0, 32)}.${kind}@${domainOf(from.address)}>`;
  };
  const period = Math.floor(now / PERIOD_MS[kind]);
  return [idIn(period), idIn(period - 1)];
}

/** Whether Postern made this Message-ID for a mail that it sent. */
export function isIdOfSend(messageId: string): boolean {
  return /^<[0-9a-f]{32}\.sent@/.test(messageId);
}

/** Whether Postern made this Message-ID for a draft. */
export function isIdOfDraft(messageId: string): boolean {
  return /^<[0-9a-f]{32}\.draft@/.test(messageId);
}
