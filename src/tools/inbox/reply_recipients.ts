import type { Message } from "../../backend/message.ts";
import { type Address, addressesIn, sameAddress } from "../../support/address.ts";
import { invalid, ToolError } from "../../support/errors.ts";
import type { ToolContext } from "../define_tool.ts";

/** Where a reply goes: to Reply-To if there is one, else to From. It goes to the first, but all are checked. */
export async function replyTargets({ replyTo, from }: Message): Promise<[Address, ...Address[]]> {
  const [first, ...others] = await addressesIn(replyTo ?? from);
  if (first) return [first, ...others];
  const fix = "Nothing was sent. If the user knows the right address, use email_send.";
  throw invalid(`This mail's ${replyTo ? "Reply-To" : "From"} is not an address that can be answered.`, fix);
}

/** Everyone that a mail went to. An entry that is no usable address is counted, and left out. */
export async function originalRecipients({ to, cc }: Message): Promise<{ recipients: Address[]; unusable: number }> {
  const entries = await Promise.all([...to, ...cc].map(addressesIn));
  return { recipients: entries.flat(), unusable: entries.filter((entry) => entry.length === 0).length };
}

/** Each of `addresses` once, but for those in `except`. */
export function distinctFrom(addresses: Address[], except: readonly Address[]): Address[] {
  const distinct = new Map(addresses.map((one) => [one.address.toLowerCase(), one]));
  for (const { address } of except) distinct.delete(address.toLowerCase());
  return [...distinct.values()];
}

/** Whom a reply is from: the own address that the mail was sent to, or else the mailbox that received it. */
export async function replySender(original: Message, recipients: Address[], context: ToolContext): Promise<Address> {
  const { own } = context.outbound;
  const addressed = own.find((mine) => recipients.some(({ address }) => sameAddress(address, mine.address))) ?? own[0];
  if (addressed) return addressed;
  const mailbox = (await context.mailboxes.list()).find(({ id }) => id === original.mailboxId);
  if (mailbox) return { address: mailbox.address };
  const fix = "Use email_send from one of the mailboxes in list_mailboxes.";
  throw new ToolError({ code: "not_found", message: "The mailbox that received this mail no longer exists.", fix });
}
