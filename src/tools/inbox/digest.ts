import { fitBodies, fitsUsefully } from "../../context/budget.ts";
import { createFence } from "../../context/fence.ts";
import type { ShapedMessage } from "../../mail/mod.ts";
import { createPacer } from "../../support/pacer.ts";
import type { ToolContext } from "../define_tool.ts";
import { frameOf, type Listing, mostThatFit, type Next, nextOf, rowOf } from "./listing.ts";
import type { MessageView } from "./message_view.ts";
import { readBody } from "./reading.ts";

/** No more rows than this fit a digest's budget, however short they are. */
export const MOST_IN_DIGEST = 25;

/** One digest stops taking mails once their reading has taken this long. An ordinary mail takes a few milliseconds. */
const READING_MS = 2000;
/** A mail's invitations get a share of the time that is left, so that ten which never end leave room for the rest. */
const INVITATIONS = { share: 0.25, leastMs: 75 };

/**
 * Shows as many mails as the token budget allows, warnings included. A body is fetched only when there is room for its
 * row, and shaped only when there still is beside the bodies before it.
 */
export async function digestOf(listing: Listing, context: ToolContext): Promise<{ messages: MessageView[] } & Next> {
  const { found } = listing;
  const fence = createFence();
  const bare = found.rows.map((message) => rowOf(message, listing, fence("")));
  const wanted = mostThatFit(
    bare.length,
    (count) => fitsUsefully([], frameOf(listing, { messages: bare.slice(0, count) }, context)),
  );
  const mails = await context.inbox.load(found.rows.slice(0, wanted));
  const rows = mails.map((message) => rowOf(message, listing, fence("")));
  let next: Next | undefined;
  const frameFor = (count: number): string => frameOf(listing, { messages: rows.slice(0, count) }, context, next);

  const shaped: ShapedMessage[] = [];
  const pace = createPacer(context.signal);
  let msLeft = READING_MS;
  for (const message of mails) {
    const hasRoom = shaped.length === 0 || fitsUsefully(shaped.map(({ body }) => body), frameFor(shaped.length + 1));
    if (msLeft <= 0 || !hasRoom) break;
    await pace();
    const invitationMs = Math.max(INVITATIONS.leastMs, INVITATIONS.share * msLeft);
    const shown = await readBody(message, { shortenUrls: true }, context, invitationMs);
    shaped.push(shown);
    msLeft -= shown.ms;
  }

  // A cursor's length is known only once the rows are, and a long one can take the room of a row.
  let bodies = fitBodies(shaped.map(({ body }) => body), frameFor);
  for (let count = Infinity; bodies.length < count;) {
    count = bodies.length;
    // A mail that could not be loaded is passed over.
    const passed = count < mails.length ? found.rows.findIndex(({ id }) => id === mails[count]!.id) : wanted;
    next = nextOf(await found.after(passed));
    bodies = fitBodies(shaped.slice(0, count).map(({ body }) => body), frameFor);
  }
  const messages = bodies.map((body, index) => {
    const { body: whole, truncated, suspected_injection } = shaped[index]!;
    return { ...rows[index]!, body: fence(body), truncated: truncated || body !== whole, suspected_injection };
  });
  return { messages, ...next };
}
