// What the three views of `read_mailbox` share.
import type { Found, Position } from "../../backend/finding.ts";
import type { Message } from "../../backend/message.ts";
import { cleanLabel } from "../../context/label.ts";
import type { ToolContext } from "../define_tool.ts";
import { addressLabels, type LabelLimits, type MessageView, viewOf } from "./message_view.ts";

/** How much of what the sender wrote a row of a list shows. */
export const ROW_LIMITS: LabelLimits = { subject: 120, name: 50, address: 100, attachments: 3, recipients: 3 };

/** What was found, and what a view must know to show it. */
export interface Listing {
  found: Found;
  /** The fields that every view has, beside its own. */
  head: { note?: string; total?: number; atLeast?: number; selection?: string };
  /** The address of each mailbox by its id, where the mail can come from several. */
  addresses: ReadonlyMap<string | undefined, string>;
  /** Whether the mail can come from several folders. */
  showsFolders: boolean;
  /** Whether received mail shows its recipients too. */
  showsRecipients: boolean;
}

/** Where the next page starts, as a result gives it. */
export interface Next {
  nextOffset?: number;
  nextCursor?: string;
}

export function nextOf(position: Position | undefined): Next {
  return { nextOffset: position?.offset, nextCursor: position?.cursor };
}

/** The whole text of a result with these fields, for counting its tokens. */
export function frameOf(
  { head }: Listing,
  fields: object,
  { warnings }: ToolContext,
  next?: Next,
): string {
  return JSON.stringify({ ...head, ...fields, ...next, warnings: [...warnings] });
}

/** A mail as a row of a list, around a `body` that is already between markers. */
export function rowOf(message: Message, listing: Listing, body: string): MessageView {
  const row = viewOf(message, { body, truncated: false, suspected_injection: false }, ROW_LIMITS);
  return {
    ...row,
    to: row.to ?? (listing.showsRecipients ? addressLabels(message.to, ROW_LIMITS) : undefined),
    mailbox: row.mailbox ?? listing.addresses.get(message.mailboxId),
    folder: listing.showsFolders && message.folder ? cleanLabel(message.folder, ROW_LIMITS.subject) : undefined,
    senderCheck: row.senderCheck === "fail" ? "fail" : undefined,
  };
}

/** The most of `count` things for which `fits` holds, and at least one. */
export function mostThatFit(count: number, fits: (count: number) => boolean): number {
  let [low, high] = [Math.min(1, count), count];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
