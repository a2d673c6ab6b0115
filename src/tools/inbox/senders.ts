import { z } from "zod";
import { kindOf, KINDS } from "../../backend/automatic_mail.ts";
import type { MessageQuery, SenderCount } from "../../backend/finding.ts";
import { createFence } from "../../context/fence.ts";
import { cleanLabel } from "../../context/label.ts";
import { estimateTokens } from "../../context/tokens.ts";
import { sameAddress } from "../../support/address.ts";
import type { ToolContext } from "../define_tool.ts";
import { frameOf, type Listing, mostThatFit, type Next, ROW_LIMITS } from "./listing.ts";
import { senderOf } from "./message_view.ts";
import { areLabelsSuspect } from "./reading.ts";

/** Under 1,500 and 4,000 tokens, with room for the two warnings that may follow. */
const TOKENS = { usual: 1430, most: 3900 };
const MAX_LINK_LENGTH = 1000;

export const senderView = z.object({
  from: z.string(),
  count: z.number(),
  unread: z.number(),
  latest: z.string().optional(),
  kind: z.enum(KINDS).optional(),
  unsubscribe: z.string().optional(),
  suspected_injection: z.boolean().optional(),
});
type SenderView = z.infer<typeof senderView>;

/** One link of a List-Unsubscribe header, a web link before a mail address. A link that was cut would not work. */
function linkOf({ latest }: SenderCount): string | undefined {
  const links = latest.headers?.["list-unsubscribe"]?.replace(/\s+/g, "").match(/(?:https?|mailto):[^<>]+/gi) ?? [];
  const link = links.find((link) => /^http/i.test(link)) ?? links[0];
  return link && link.length <= MAX_LINK_LENGTH ? cleanLabel(link, MAX_LINK_LENGTH + 50) : undefined;
}

async function viewOf({ address, count, unread, latest }: SenderCount): Promise<SenderView> {
  const sender = sameAddress(latest.from, address) ? latest : { from: address };
  const labels = { ...latest, ...sender, subject: "", to: [], attachments: [] };
  return {
    from: senderOf(sender, ROW_LIMITS),
    count,
    unread,
    latest: latest.at,
    kind: kindOf(latest),
    suspected_injection: await areLabelsSuspect(labels) || undefined,
  };
}

/** Shows as many senders as fit, and then as many of their links. `wantsMany` when the call gave a limit. */
export async function sendersOf(
  listing: Listing,
  { offset = 0, only }: MessageQuery,
  wantsMany: boolean,
  context: ToolContext,
): Promise<{ senders: SenderView[] } & Next> {
  const { page, count: all } = listing.found.senders!;
  const fits = (senders: SenderView[], tokens: number): boolean =>
    estimateTokens(frameOf(listing, { senders }, context)) <= tokens;
  const wantsLinks = only?.includes("lists");
  let rows: SenderView[] = [];
  for (const sender of page) rows.push(await viewOf(sender));
  if (!fits(rows, TOKENS.usual)) {
    rows = rows.map((row) => ({
      ...row,
      latest: row.latest && context.time.dateOf(Date.parse(row.latest) || 0).toString(),
    }));
  }
  rows = rows.slice(
    0,
    mostThatFit(
      rows.length,
      (count) => fits(rows.slice(0, count), wantsMany || wantsLinks ? TOKENS.most : TOKENS.usual),
    ),
  );

  const fence = createFence();
  let linksLeftOut = 0;
  for (const [index, row] of rows.entries()) {
    const link = linkOf(page[index]!);
    if (!link) continue;
    const withLink = rows.with(index, { ...row, unsubscribe: fence(link) });
    if (fits(withLink, wantsLinks ? TOKENS.most : TOKENS.usual)) rows = withLink;
    else linksLeftOut++;
  }
  if (linksLeftOut > 0) {
    context.warn(
      `${linksLeftOut} unsubscribe links did not fit. Narrow it with ${wantsLinks ? "from" : 'only: ["lists"]'}.`,
    );
  }
  const more = all - offset - rows.length;
  if (more > 0) {
    context.warn(
      `${more} more senders have ${rows.at(-1)!.count} or fewer mails each. Pass nextOffset as offset for them.`,
    );
  }
  return { senders: rows, nextOffset: more > 0 ? offset + rows.length : undefined };
}
