import type { Message } from "../backend/message.ts";
import type { Sender } from "../backend/sending.ts";
import { addressesIn } from "../support/address.ts";
import type { PassedOn } from "./types.ts";

/** A stored mail whose text or files an outgoing mail holds. */
export interface Source {
  message: Message;
  /** Whether it is from an address of the caller's, so that the model may have written it in an earlier call. */
  isOwn: boolean;
  /** Whether it is a draft or may have been one, so that its recipients may never have got it. */
  mayBeDraft: boolean;
  /** The account that holds it, if that is not the one that sends. */
  otherAccount?: string;
}

/** Each mail that is passed on, once. */
export async function sourcesOf({ original, files }: PassedOn, sender: Sender): Promise<Source[]> {
  const messages = new Set([original?.message, ...files.values()].filter((source) => typeof source === "object"));
  return await Promise.all([...messages].map(async (message) => {
    const [from] = await addressesIn(message.from);
    const isOwn = message.sent || (from !== undefined && await sender.maySendFrom(from.address));
    return {
      message,
      isOwn,
      mayBeDraft: message.status === "draft" || (!message.sent && Boolean(message.wasDraft)),
      otherAccount: message.mailboxId === sender.account?.mailboxId ? undefined : message.mailbox,
    };
  }));
}
