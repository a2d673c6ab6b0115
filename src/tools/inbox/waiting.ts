import type { Found, MessageQuery } from "../../backend/finding.ts";
import type { Message } from "../../backend/message.ts";
import { sameAddress } from "../../support/address.ts";
import type { ToolContext } from "../define_tool.ts";
import { poll } from "../poll.ts";

/** A look may take this long even in a shorter wait. */
const LEAST_PATIENCE_MS = 1500;
const LONGEST_PATIENCE_MS = 7500;

/** A list or a Bcc brings our mail to others back. One that we sent only to ourselves is meant to arrive. */
function isOurs({ sent, from, to, cc }: Message, { outbound }: ToolContext): boolean {
  const isOwn = (other: string): boolean => outbound.own.some(({ address }) => sameAddress(address, other));
  return sent || (isOwn(from) && ![...to, ...cc].every(isOwn));
}

/** Looks until there is something to show. Our own mail may be shown, but is not what is waited for. */
export async function findOrWait(
  query: MessageQuery,
  seconds: number,
  startedAt: number,
  context: ToolContext,
): Promise<Found> {
  const { inbox } = context;
  if (seconds === 0) return inbox.find(query);
  const wantsOurs = query.threadId === undefined && /^(?:sent|drafts)$/.test(query.folder);
  const shownIn = ({ rows, senders }: Found): Message[] => senders?.page.map(({ latest }) => latest) ?? rows;
  const isDone = (found: Found): boolean => shownIn(found).some((mail) => wantsOurs || !isOurs(mail, context));
  let first: Found | undefined;
  async function look(): Promise<Found> {
    const patienceMs = Math.min(LONGEST_PATIENCE_MS, Math.max(LEAST_PATIENCE_MS, first ? 0 : seconds * 1000));
    const found = await inbox.find({ ...query, patienceMs, isRepeat: first !== undefined });
    first ??= found;
    // A later look that did not count went only through the newest mail, so the first says more of what was covered.
    return isDone(found) || found.matched ? found : first;
  }
  const found = await poll({
    startedAt,
    seconds,
    message: "Waiting for mail",
    look,
    pause: inbox.awaitArrival?.bind(inbox, query),
    isDone,
  }, context);
  if (!isDone(found) && shownIn(found).length > 0) context.warn("No such mail came. What is shown is the user's own.");
  return found;
}
