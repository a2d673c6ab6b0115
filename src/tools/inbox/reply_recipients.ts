// Whom a reply is from and for.
import type { Message } from "../../backend/message.ts";
import type { OutgoingMail } from "../../backend/sending.ts";
import { cleanLabel } from "../../context/label.ts";
import { type Address, sameAddress } from "../../support/address.ts";
import { invalid, ToolError } from "../../support/errors.ts";
import type { ToolContext } from "../define_tool.ts";
import { peopleIn } from "./people.ts";

const MAX_TARGETS = 50;

/** The people of a stored mail. */
export interface Parties {
  sender?: Address;
  replyTo: Address[];
  to: Address[];
  cc: Address[];
  bcc: Address[];
  /** How many entries of To and Cc are no address. */
  unusable: number;
}

export async function partiesOf(original: Message): Promise<Parties> {
  const { from, replyTo, to, cc, bcc } = original;
  const [sender, replyTos, tos, ccs, bccs] = await Promise.all(
    [[from], replyTo ? [replyTo] : [], to, cc, bcc].map((entries) => peopleIn(entries, original)),
  );
  if (replyTos!.unusable > 0 && !original.sent) throw unanswerable("Reply-To");
  return {
    sender: sender!.people[0],
    replyTo: replyTos!.people,
    to: tos!.people,
    cc: ccs!.people,
    bcc: bccs!.people,
    unusable: tos!.unusable + ccs!.unusable,
  };
}

function unanswerable(header: string): ToolError {
  const fix = "Nothing was sent. If the user knows the right address, use email_send.";
  return invalid(`This mail's ${header} is not an address that can be answered.`, fix);
}

/** The one of `own` that gets mail for `address`, which may have a tag, as in me+shop@example.com. */
export function ownFor(address: string, own: readonly Address[]): Address | undefined {
  const find = (wanted: string): Address | undefined => own.find((mine) => sameAddress(mine.address, wanted));
  return find(address) ?? find(address.replace(/\+[^@]*@/, "@"));
}

/** Each of `addresses` once, but for those in `except`. */
export function distinctFrom(addresses: Address[], except: readonly Address[]): Address[] {
  const distinct = new Map<string, Address>();
  for (const one of addresses) {
    if (!distinct.get(one.address.toLowerCase())?.name) distinct.set(one.address.toLowerCase(), one);
  }
  for (const { address } of except) distinct.delete(address.toLowerCase());
  return [...distinct.values()];
}

/** The own address that wrote the mail or was written to, or else the mailbox that holds it. */
export async function replySender(original: Message, parties: Parties, context: ToolContext): Promise<Address> {
  const { own, lookUp } = context.outbound;
  const { sender, to, cc } = parties;
  const firstOwn = (addresses: string[]): Address | undefined => addresses.map((one) => ownFor(one, own)).find(Boolean);
  const named = firstOwn(
    [...sender ? [sender] : [], ...original.sent ? [] : [...to, ...cc]].map(({ address }) => address),
  );
  if (named) return named;
  if (original.sent && sender && own.length === 0) return sender;
  // Mail for an alias ends in the account itself, so its headers name both.
  const delivered = own.length > 1 ? await lookUp.deliveredTo?.(original.id) ?? [] : [];
  const mine = delivered.map((one) => ownFor(one, own.slice(1))).find(Boolean) ?? own[0];
  if (mine) return mine;
  const mailbox = (await context.mailboxes.list()).find(({ id }) => id === original.mailboxId);
  if (mailbox) return { address: mailbox.address };
  const fix = "Use email_send from one of the mailboxes in list_mailboxes.";
  throw new ToolError({ code: "not_found", message: "The mailbox that received this mail no longer exists.", fix });
}

/**
 * Whom a reply goes to: all of Reply-To, or else From. For the user's own mail, wherever it is filed, that is whom it went
 * to. The user is left out, unless there is nobody else.
 */
export function replyTargets(
  original: Message,
  parties: Parties,
  mine: readonly Address[],
): Pick<Parties, "to" | "bcc"> {
  const { sender, replyTo, to, cc, bcc } = parties;
  const others = (people: Address[]): Address[] =>
    distinctFrom(people.filter(({ address }) => !ownFor(address, mine)), []);
  const isOurs = original.sent || (sender && ownFor(sender.address, mine));
  const choices = [original.sent ? [] : replyTo, ...isOurs ? [to, cc] : [sender ? [sender] : []]];
  const targets = choices.map(others).find((people) => people.length > 0);
  if (targets && targets.length > MAX_TARGETS) throw unanswerable(`list of over ${MAX_TARGETS} addresses`);
  if (targets) return { to: targets, bcc: [] };
  if (original.sent && bcc.length > 0) return { to: [], bcc };
  if (isOurs && sender) return { to: [sender], bcc: [] };
  throw unanswerable("From");
}

/**
 * The fields by which a repeat of a reply is known. They follow from the call and the original alone, by rules that
 * never change, since their hashes are in users' Sent folders.
 */
export function replyAsGiven(
  original: Message,
  { sender, replyTo, to, cc }: Parties,
  call: { from: Address; own: readonly Address[]; replyAll?: boolean; added: Address[] },
): OutgoingMail["asGiven"] {
  const { own, replyAll, added } = call;
  const recipients = [...to, ...cc];
  const addressed = own.find((mine) => recipients.some(({ address }) => sameAddress(address, mine.address))) ?? own[0];
  const from = addressed && addressed === own[0] ? addressed : { address: (addressed ?? call.from).address };
  const target = [...replyTo, ...sender ? [sender] : []].slice(0, 1);
  return {
    from,
    to: target,
    cc: distinctFrom([...replyAll ? distinctFrom(recipients, [from, ...own]) : [], ...added], target),
    subject: cleanLabel(original.subject, 250).replace(/^(?!re:)/i, "Re: "),
  };
}
