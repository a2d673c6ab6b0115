import type { Address } from "../support/address.ts";
import { type ErrorDetails, ToolError } from "../support/errors.ts";

/** A mail to send, with its addresses parsed. */
export interface OutgoingMail {
  /** The sender. */
  from: Address;
  /** The main recipients. */
  to: Address[];
  /** Copies. */
  cc?: Address[];
  /** Blind copies. */
  bcc?: Address[];
  /** Where answers should go. */
  replyTo?: Address[];
  /** The subject. */
  subject: string;
  /** The plain-text part. */
  text?: string;
  /** The HTML part. */
  html?: string;
  /** Extra headers. Addressing headers are refused. */
  headers?: Record<string, string>;
  /** Labels kept with the log. */
  tags?: { name: string; value: string }[];
  /** A stored template, which replaces `subject` and `html`. */
  template?: { id: string; variables?: Record<string, string | number> };
  /** When to send it, as an ISO 8601 instant. */
  scheduledAt?: string;
  /** The channel that the mail belongs to. */
  channelId?: string;
  /** The id of the received mail that this answers. The backend then takes sender, `to` and subject from that mail. */
  inReplyTo?: string;
}

/** Proof that a mail was accepted. */
export interface Receipt {
  /** The sent mail's id. */
  id?: string;
  /** Usually the same as `id`. Not the Message-ID header. */
  messageId?: string;
  /** `sent` or `scheduled`; a repeat may show a later status. */
  status: string;
  /** When it was accepted, or when it will leave. */
  timestamp?: string;
}

/** Everyone that a mail is addressed to. */
export function recipientsOf({ to, cc = [], bcc = [] }: OutgoingMail): string[] {
  return [...to, ...cc, ...bcc].map(({ address }) => address);
}

/** What a failed attempt did, and so what may be done with its idempotency key. */
export type Aftermath =
  /** Nothing was sent, and the key is as good as new. */
  | "untouched"
  /** Nothing was sent, and the key may now replay the failure. */
  | "key_spent"
  /** The key belongs to an earlier attempt that is now known to have failed. */
  | "key_failed"
  /** The mail may have gone out. The same key is safe where keys are honoured. */
  | "unknown"
  /** The key belongs to an attempt that has not finished, which shows that keys are honoured. */
  | "key_in_use"
  /** The mail may have gone out, and the key no longer guards it. */
  | "unguarded";

/** A failed attempt to send. */
export class SendError extends ToolError {
  constructor(details: ErrorDetails, readonly aftermath: Aftermath) {
    super(details);
  }
}

/** The way that one mail will leave. */
export interface Route {
  /** Routes with one name honour idempotency keys alike. */
  name: string;
  /** Where to look to learn whether the mail went out. */
  howToCheck: string;
  /** Sends under this key, or throws a {@linkcode SendError}. Cancelling the call does not interrupt it. */
  send(idempotencyKey: string): Promise<{ receipt: Receipt; replayed: boolean }>;
}

/** Hands mail to the backend. Only the outbound gate may hold one. */
export interface Sender {
  /** Chooses the route for a mail, without sending it. */
  route(mail: OutgoingMail): Promise<Route>;
  /** The lower-case addresses that a sent mail really went to, where that can be learned. */
  acceptedRecipients(receipt: Receipt): Promise<string[] | undefined>;
}
