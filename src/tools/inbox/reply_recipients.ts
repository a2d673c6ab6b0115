import { type Address, parseAddresses, sameAddress } from "../../support/address.ts";
import type { Message } from "../../backend/inbox.ts";
import { attempt, invalid, ToolError } from "../../support/errors.ts";

/** Bare addresses only, and none where the text cannot be read: a sender's words must not reach an error message. */
export async function addressesIn(source: string): Promise<Address[]> {
  const parsed = await attempt(parseAddresses(source, "address"));
  // Reloop reads Reply-To for itself, and might take an address in a display name for the real one.
  const isClear = ({ address, name = "" }: Address): boolean => !name.includes("@") || sameAddress(name, address);
  return parsed instanceof ToolError || !parsed.every(isClear) ? [] : parsed.map(({ address }) => ({ address }));
}

/** Where a reply goes: to Reply-To if there is one, else to From. It goes to the first, but all are checked. */
export async function replyTargets({ replyTo, from }: Message): Promise<[Address, ...Address[]]> {
  const [first, ...others] = await addressesIn(replyTo ?? from);
  if (first) return [first, ...others];
  const fix = "Nothing was sent. If the user knows the right address, use email_send.";
  throw invalid(`This mail's ${replyTo ? "Reply-To" : "From"} is not an address that can be answered.`, fix);
}

/** Everyone else that a mail went to, each once. */
export async function otherRecipients(
  { to, cc }: Message,
  except: Address[],
  warn: (sentence: string) => void,
): Promise<Address[]> {
  const others = new Map<string, Address>();
  for (const entry of [...to, ...cc]) {
    const addresses = await addressesIn(entry);
    if (addresses.length === 0) warn("A recipient of the original is not a usable address and was left out.");
    for (const one of addresses) {
      if (!except.some(({ address }) => sameAddress(address, one.address))) others.set(one.address.toLowerCase(), one);
    }
  }
  return [...others.values()];
}
