import type { Message } from "../../backend/inbox.ts";
import { fitBodies } from "../../context/budget.ts";
import { createFence } from "../../context/fence.ts";
import type { ShapedMessage } from "../../mail/types.ts";
import { type LabelLimits, type MessageView, partsOf, shape, UNTRUSTED_NOTE, viewOf } from "./message_view.ts";

const LIMITS: LabelLimits = { subject: 120, name: 50, address: 100, attachments: 3 };

/** The mails that a read found. */
export interface Selection {
  found: { position: number; message: Message }[];
  /** Where to go on after the last of them, if there may be more. */
  next?: number;
}

/** What `read_mailbox` returns. */
export interface Digest {
  note?: string;
  messages: MessageView[];
  nextOffset?: number;
}

/** Shows as many of the selected mails as the token budget allows, `warnings` included. */
export async function digestOf({ found, next }: Selection, warnings: Iterable<string>): Promise<Digest> {
  const shaped: ShapedMessage[] = [];
  for (const { message } of found) shaped.push(await shape(partsOf(message), { shortenUrls: true }));
  const fence = createFence();
  const frames = found.map(({ message }, index) =>
    viewOf(
      message,
      { body: fence(""), truncated: false, suspected_injection: shaped[index]!.suspected_injection },
      LIMITS,
    )
  );
  const digest = (messages: MessageView[]): Digest => ({
    note: messages.length > 0 ? UNTRUSTED_NOTE : undefined,
    messages,
    nextOffset: found[messages.length]?.position ?? next,
  });

  const bodies = fitBodies(
    shaped.map(({ body }) => body),
    (count) => JSON.stringify({ ...digest(frames.slice(0, count)), warnings: [...warnings] }),
  );
  return digest(bodies.map((body, index) => {
    const whole = shaped[index]!;
    return { ...frames[index]!, body: fence(body), truncated: whole.truncated || body !== whole.body };
  }));
}
