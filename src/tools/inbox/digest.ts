import type { Message } from "../../backend/inbox.ts";
import { fitBodies, fitsUsefully } from "../../context/budget.ts";
import { createFence } from "../../context/fence.ts";
import type { ShapedMessage } from "../../mail/mod.ts";
import { createPacer } from "../../support/pacer.ts";
import type { ToolContext } from "../define_tool.ts";
import { type LabelLimits, type MessageView, UNTRUSTED_NOTE, viewOf } from "./message_view.ts";
import { readBody } from "./reading.ts";
import type { Selection } from "./selection.ts";

const LIMITS: LabelLimits = { subject: 120, name: 50, address: 100, attachments: 3, recipients: 3 };

/**
 * One call stops taking mails once it has spent this long on this much text. Both must be passed, so that a slow
 * moment does not shorten a digest of ordinary mail.
 */
const WORK_CAP = { ms: 1500, characters: 1_000_000 };

/** What `read_mailbox` returns. */
export interface Digest {
  note?: string;
  messages: MessageView[];
  nextOffset?: number;
  nextCursor?: string;
}

function rowOf(message: Message, mailbox: string | undefined, emptyBody: string): MessageView {
  const row = viewOf(message, { body: emptyBody, truncated: false, suspected_injection: false }, LIMITS);
  return { ...row, mailbox, senderCheck: row.senderCheck === "fail" ? "fail" : undefined };
}

/**
 * Shows as many of the selected mails as the token budget allows, warnings included. A mail is shaped only when there
 * is room for its row. `addresses` names the mailboxes, where a row has to say which one it is in.
 */
export async function digestOf(
  { found, next }: Selection,
  addresses: ReadonlyMap<string | undefined, string>,
  context: ToolContext,
): Promise<Digest> {
  const fence = createFence();
  const rows = found.map(({ message }) => rowOf(message, addresses.get(message.mailboxId), fence("")));
  const digestWith = (messages: MessageView[]): Digest => {
    const cutShort = found[messages.length];
    return {
      note: messages.length > 0 ? UNTRUSTED_NOTE : undefined,
      messages,
      nextOffset: cutShort ? cutShort.offset : next?.offset,
      nextCursor: cutShort ? found[messages.length - 1]?.cursor : next?.cursor,
    };
  };
  const frameFor = (count: number): string =>
    JSON.stringify({ ...digestWith(rows.slice(0, count)), warnings: [...context.warnings] });

  const shaped: ShapedMessage[] = [];
  const pace = createPacer(context.signal);
  const startedAt = performance.now();
  let characters = 0;
  for (const { message } of found) {
    const isOverworked = characters > WORK_CAP.characters && performance.now() - startedAt > WORK_CAP.ms;
    const hasRoom = shaped.length === 0 || fitsUsefully(shaped.map(({ body }) => body), frameFor(shaped.length + 1));
    if (isOverworked || !hasRoom) break;
    await pace();
    shaped.push(await readBody(message, { shortenUrls: true }, context));
    characters += (message.html ?? message.text ?? "").length;
  }

  return digestWith(
    fitBodies(shaped.map(({ body }) => body), frameFor).map((body, index) => {
      const { body: whole, truncated, suspected_injection } = shaped[index]!;
      return { ...rows[index]!, body: fence(body), truncated: truncated || body !== whole, suspected_injection };
    }),
  );
}
