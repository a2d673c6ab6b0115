import { type OutgoingMail, recipientsOf, type Sender } from "../backend/sending.ts";
import { sameAddress } from "../support/address.ts";
import { attempt, ToolError } from "../support/errors.ts";
import { isAllowed } from "./allowlist.ts";
import type { Concern } from "./types.ts";

/** Lower-casing turns the Kelvin sign into a "k", which would let a look-alike pass for a known address. */
function hasOneSpelling(address: string): boolean {
  return address === address.normalize("NFC");
}

/**
 * Names everyone whom a mail or its answers would reach, and whom neither the operator has named nor this sender has
 * mailed before. Nothing is stored: the service's own record of sent mail is asked each time.
 */
export async function concernsAboutStrangers(
  mail: OutgoingMail,
  mayAlsoReach: string[],
  sender: Sender,
  allowed: readonly string[] = [],
): Promise<Concern[]> {
  const replyTo = (mail.replyTo ?? []).map(({ address }) => address);
  const reached = [...new Set([...recipientsOf(mail), ...replyTo, ...mayAlsoReach])];
  const isNamed = (address: string): boolean =>
    isAllowed(address, allowed) || sender.own.some((own) => sameAddress(own.address, address));
  const unnamed = reached.filter((address) => !isNamed(address) || !hasOneSpelling(address));
  if (unnamed.length === 0) return [];

  const wanted = new Set(unnamed.map((address) => address.toLowerCase()));
  const mailed = await attempt(sender.mailedBefore(mail.from.address, [...wanted]));
  if (mailed instanceof ToolError) {
    return [{
      text: `Perhaps new, as sent mail could not be checked (${mailed.details.code}): ${unnamed.join(", ")}.`,
    }];
  }
  const strangers = unnamed.filter((address) => !mailed.includes(address.toLowerCase()) || !hasOneSpelling(address));
  return strangers.length > 0 ? [{ text: `New, never mailed before: ${strangers.join(", ")}.` }] : [];
}
