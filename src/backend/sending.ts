import type { Address } from "../support/address.ts";
import { type ErrorCode, type ErrorDetails, ToolError } from "../support/errors.ts";

/** A file that goes with a mail. */
export interface OutgoingFile {
  /** The name that the recipient sees. */
  filename: string;
  /** Its media type, with any charset. */
  contentType: string;
  /** The content. */
  bytes: Uint8Array;
  /** For a picture that the HTML shows as `cid:`. Without angle brackets. */
  contentId?: string;
}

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
  /** Files to attach. */
  attachments?: OutgoingFile[];
  /** The id of the mail that this answers or follows up. A service may send it from that mail's mailbox. */
  inReplyTo?: string;
  /**
   * An iCalendar reply to an invitation.
   * @internal
   */
  calendarReply?: string;
  /**
   * The fields as the agent gave them, where Postern has added to them or tidied them. A repeat is known by these, so
   * that it stays one when the signature, the time zone or Postern itself has changed.
   * @internal
   */
  asGiven?: Partial<Omit<OutgoingMail, "attachments" | "asGiven">>;
}

/** The two forms of a mail's text. */
export type Body = Pick<OutgoingMail, "text" | "html">;

/** Proof that a mail was accepted. */
export interface Receipt {
  /** The sent mail's id. */
  id?: string;
  /** Usually the same as `id`. Not the Message-ID header. */
  messageId?: string;
  /** `sent`, `scheduled` or `draft`; a repeat may show a later status. */
  status: string;
  /** When it was accepted, or when it will leave. */
  timestamp?: string;
}

/** The media type of an answer to an invitation. */
export const CALENDAR_REPLY_TYPE = "text/calendar; charset=utf-8; method=REPLY";

/** How long a mail counts as a repeat. */
export const REPEAT_WINDOW_MS = 60 * 60 * 1000;

/** Everyone that a mail is addressed to. */
export function recipientsOf({ to, cc = [], bcc = [] }: OutgoingMail): string[] {
  return [...to, ...cc, ...bcc].map(({ address }) => address);
}

/** What a failed attempt says of the mail. */
export type SendOutcome =
  /** This attempt sent nothing. That is no news of an earlier one. */
  | "not_sent"
  /** This attempt sent nothing, and showed that the earlier one in doubt sent nothing either. */
  | "never_sent"
  /** The mail may have gone out. */
  | "unknown";

/** A failed attempt to send. A `note` is the provider's own, is stored as JSON, and comes back with the doubt that this leaves. */
export class SendError extends ToolError {
  constructor(details: ErrorDetails, readonly outcome: SendOutcome, readonly note?: unknown) {
    super(details);
  }
}

/** An attempt that may or may not have sent the mail. */
export interface Doubt {
  /** How it ended. Absent when its process never learnt that. */
  code?: ErrorCode;
  at: string;
  note?: unknown;
}

/** Who is sending what, as hashes that give away neither. A retry has the same ones, in any process. */
export interface SendIdentity {
  caller: string;
  /** Covers the caller and any `idempotencyKey` too. */
  mail: string;
  /** The same for the mail without its Bcc, so that a recipient who sees it cannot test guesses of that list. */
  withoutBcc: string;
  /** Whether the caller gave an `idempotencyKey`, and so may mean to send the same words again. */
  isKeyed: boolean;
}

/** A mail that is out. */
export interface Delivery {
  receipt: Receipt;
  /** Whether it was an earlier attempt that sent it. */
  replayed: boolean;
  /** Those whom it did not go to after all. A reason is a sentence. */
  refused?: { address: string; reason: string }[];
  /** The route's own note, for as long as `finish` has work left. */
  unfinished?: unknown;
}

/** What a service can tell of a mail before an attempt. */
export type EarlierSend =
  | { is: "out"; delivery: Delivery }
  /** An attempt now cannot make a second copy, as far as can be known. */
  | { is: "safe" }
  /** An earlier attempt may have sent it, and another could send it twice. */
  | { is: "unsure"; why?: string };

/** The way that one mail will leave. */
export interface Route {
  /** The mail as it will really leave. The allowlist, the question to the person and the result all go by this. */
  mail: OutgoingMail;
  /** Where to look to learn whether the mail went out: "First …". */
  howToCheck: string;
  /** Looks for an earlier send of this mail in the service's own records. `doubt` is an attempt that may have sent it. */
  look(identity: SendIdentity, doubt?: Doubt): Promise<EarlierSend>;
  /**
   * Sends, or throws a {@linkcode SendError}. Cancelling the call does not interrupt it. It calls `beforeLeaving` at the
   * last moment at which nothing can have left, with the note for a doubt, and sends nothing if that throws.
   */
  send(identity: SendIdentity, beforeLeaving: (note?: unknown) => void): Promise<Delivery>;
  /** Does what follows a send, such as filing its copy. It never throws, and a repeat tries again what is left. */
  finish?(delivery: Delivery): Promise<Delivery>;
  /** Whether an earlier delivery was a scheduled mail that is known to have been cancelled since. */
  wasCancelled?(delivery: Delivery): boolean;
}

/** What chooses one of several accounts: the address to send from, and the mailbox that the mail has to do with. */
export interface AccountChoice {
  from?: string;
  mailboxId?: string;
}

/** One of a caller's several accounts. */
export interface OneAccount {
  /** Takes the place of the caller's id in a mail's identity, so a repeat is known whatever the accounts' order. */
  id: string;
  mailboxId: string;
  /** Its address and aliases. */
  own: readonly Address[];
  signature?: string;
}

/** Hands mail to the service. Only the outbound gate may hold one. */
export interface Sender {
  /** The addresses that the operator named as the sender's own. The first is the usual `from`. */
  own: readonly Address[];
  /** The account that it sends from, where the caller has several. `own` then has the addresses of all. */
  account?: OneAccount;
  /** The sender of another of those accounts. Throws when none has the address. */
  forAccount?(choice: AccountChoice): Sender;
  /** Whether the caller could have sent from this address. When that cannot be told, it could. */
  maySendFrom(address: string): Promise<boolean>;
  /** Chooses the route for a mail, without sending it. Refuses a field or an address that the route cannot honour. */
  route(mail: OutgoingMail): Promise<Route>;
  /** What stands for a received mail in a reply's identity. Only where a mail's id changes when it is moved. */
  lastingIdOf?(id: string): Promise<string>;
  /** The addresses that a received mail was delivered to, where the service has aliases that To and Cc may not show. */
  deliveredTo?(id: string): Promise<string[]>;
  /** What ties a stored draft to its thread. Refuses a draft that could not be sent as it stands. */
  tiesOfDraft(id: string): Promise<Pick<OutgoingMail, "inReplyTo" | "headers">>;
  /** Puts a mail in Drafts, a reply in its thread, unless that same draft is there already. Sends nothing. */
  saveDraft(mail: OutgoingMail, identity: SendIdentity): Promise<Delivery>;
  /**
   * Those of the lower-case `addresses` that `from` has really sent mail to, in To, Cc or Bcc. This decides who is a
   * stranger, so a draft, a received mail or a forged From must never count. May throw: all are then strangers.
   */
  mailedBefore(from: string, addresses: string[]): Promise<string[]>;
}
