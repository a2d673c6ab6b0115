import { isButtonPress } from "../backend/automatic_mail.ts";
import { type OutgoingMail, recipientsOf, type Sender } from "../backend/sending.ts";
import { type Address, sameAddress } from "../support/address.ts";
import { attempt, ToolError } from "../support/errors.ts";
import { isAllowed } from "./allowlist.ts";
import type { Concern } from "./types.ts";

/** Lower-casing turns the Kelvin sign into a "k", which would let a look-alike pass for a known address. */
export function hasOneSpelling(address: string): boolean {
  return address === address.normalize("NFC");
}

/** Everyone whom a mail or its answers would reach, and whom the operator has not named. */
export function unnamedIn(
  mail: OutgoingMail,
  own: readonly Address[],
  allowed: readonly string[] = [],
): string[] {
  const replyTo = (mail.replyTo ?? []).map(({ address }) => address);
  const isNamed = (address: string): boolean =>
    isAllowed(address, allowed) || own.some((mine) => sameAddress(mine.address, address));
  return [...new Set([...recipientsOf(mail), ...replyTo])]
    .filter((address) => !isNamed(address) || !hasOneSpelling(address));
}

/**
 * Names those of `unnamed` whom this sender has never mailed. Nothing is stored: the service's own record of sent mail
 * is asked each time.
 */
export async function concernsAboutStrangers(
  mail: OutgoingMail,
  unnamed: string[],
  sender: Sender,
): Promise<Concern[]> {
  if (unnamed.length === 0) return [];
  const wanted = new Set(unnamed.map((address) => address.toLowerCase()));
  const mailed = await attempt(sender.mailedBefore(mail.from.address, [...wanted]));
  const makesKnown = recipientsOf(mail).some((address) => !isButtonPress(mail.subject, address));
  const effect = makesKnown
    ? "Whoever gets this mail counts as known, and can then be written to without a question."
    : undefined;
  if (mailed instanceof ToolError) {
    const text = `Perhaps new, as sent mail could not be checked (${mailed.details.code}): ${unnamed.join(", ")}.`;
    return [{ text, effect }];
  }
  const strangers = unnamed.filter((address) => !mailed.includes(address.toLowerCase()) || !hasOneSpelling(address));
  return strangers.length > 0 ? [{ text: `New, never mailed before: ${strangers.join(", ")}.`, effect }] : [];
}
