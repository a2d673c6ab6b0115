import type { Message } from "../../backend/message.ts";
import { cleanLabel } from "../../context/label.ts";
import { type Address, addressesIn, parseAddresses } from "../../support/address.ts";
import { attempt, ToolError, unless } from "../../support/errors.ts";
import type { ToolContext } from "../define_tool.ts";

const MAX_NAME_LENGTH = 100;

/** A received mail with all of its Reply-To and its names. Where those cannot be had, a warning says what may be missing. */
export async function withAddressing(message: Message, { inbox, warn }: ToolContext): Promise<Message> {
  if (message.sent || !inbox.addressing) return message;
  const addressing = await attempt(inbox.addressing(message));
  if (!(addressing instanceof ToolError)) return { ...message, ...addressing };
  if (message.replyTo) warn("Only the first address of the mail's Reply-To could be read. It may have more.");
  return message;
}

/** The people in some address entries of a stored mail, with their names. An entry that is no address is counted. */
export async function peopleIn(
  entries: string[],
  { from, fromName, names }: Message,
): Promise<{ people: Address[]; unusable: number }> {
  const lists = await Promise.all(
    entries.map(async (entry) =>
      await unless(parseAddresses(entry, "address"), "validation_error") ?? addressesIn(entry)
    ),
  );
  const known = Object.entries({ ...names, ...fromName && { [from]: fromName } });
  const byAddress = new Map(known.map(([address, name]) => [address.toLowerCase(), name]));
  const people = lists.flat().map(({ address, name: written }) => {
    const name = cleanLabel(written ?? byAddress.get(address.toLowerCase()) ?? "", MAX_NAME_LENGTH);
    // A name that could be taken for an address is worse than none.
    return name && !/[<>@]/.test(name) ? { address, name } : { address };
  });
  return { people, unusable: lists.filter((list) => list.length === 0).length };
}
