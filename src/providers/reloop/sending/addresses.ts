import type { OutgoingMail } from "../../../backend/sending.ts";
import { type Address, formatAddress } from "../../../support/address.ts";
import { invalid, quote } from "../../../support/errors.ts";
import { nonEmpty } from "../wire.ts";

/** Reloop delivers to the first stretch of an entry that has this form, and drops the rest without an error. */
const KEPT_WHOLE = /^[\w.%+-]+@[A-Za-z\d.-]+\.[A-Za-z]{2,}$/;
const PLAINLY_NAMED = /^[^<>@]*<([^<>]+)>$/;
const MAX_ENTRY_LENGTH = 1000;

/**
 * The lower-case address that Reloop delivers an entry to. Undefined where it would cut the address, or could take
 * a part of the display name for it.
 */
export function reachOf(entry: string): string | undefined {
  if (entry.length > MAX_ENTRY_LENGTH) return undefined;
  const address = PLAINLY_NAMED.exec(entry.trim())?.[1] ?? entry.trim();
  return KEPT_WHOLE.test(address) ? address.toLowerCase() : undefined;
}

/** Refuses a mail that has an address which Reloop would cut, in any field. */
export function requireWholeAddresses({ from, to, cc = [], bcc = [], replyTo = [] }: OutgoingMail): void {
  for (const [field, addresses] of Object.entries({ from: [from], to, cc, bcc, replyTo })) {
    const cut = addresses.find(({ address }) => reachOf(address) === undefined);
    if (!cut) continue;
    throw invalid(
      `Reloop would cut the ${field} address ${quote(cut.address)} short and use another one, so nothing was sent. ` +
        "It keeps only ASCII letters, digits and ._%+- before the @, and only letters in the top-level domain.",
      "Use another address for this person, or leave them out. Otherwise the user must write from another mail service.",
    );
  }
}

/** Addresses as Reloop's routes take them, one to a string. */
export function formatAll(addresses: Address[] = []): string[] | undefined {
  return nonEmpty(addresses.map(formatAddress));
}
