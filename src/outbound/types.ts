import type { Message } from "../backend/message.ts";
import type {
  AccountChoice,
  Body,
  OneAccount,
  OutgoingFile,
  OutgoingMail,
  Receipt,
  Sender,
} from "../backend/sending.ts";
import type { Address } from "../support/address.ts";
import type { ToolError } from "../support/errors.ts";

/** A reason to ask the person before a mail leaves. */
export interface Concern {
  /** A sentence for the person. */
  text: string;
  /** What the model can do so that the concern does not arise, where there is such a thing. */
  remedy?: string;
  /** A draft is refused for the same reason. */
  barsDraft?: boolean;
  /**
   * A sentence for the person on what a yes allows beyond this call.
   * @internal
   */
  effect?: string;
  /**
   * Brings that effect about.
   * @internal
   */
  onYes?(): void;
}

/**
 * What a mail holds that the model did not write.
 * @internal
 */
export interface PassedOn {
  /** The mail whose text it holds. A draft whose body is kept is named here too. */
  original?: { message: Message; how: "forwarded" | "quoted" | "draft" };
  /** The body without that mail, and without a text part that was made from the HTML. */
  written?: Body;
  /** Where each such file comes from: a mail, or a path in the operator's folder. */
  files: ReadonlyMap<OutgoingFile, Message | string>;
}

/** What the gate needs to know besides the mail. */
export interface SendOptions {
  /** The caller's own key. A new one sends the same mail again on purpose. */
  idempotencyKey?: string;
  /** Finds the reasons to ask the person about this mail. It is called only when the answer matters. */
  assess?(): Promise<Concern[]>;
  /** Stops the mail unless the person is asked and approves. */
  objection?: ToolError;
  /** Save the mail as a draft, and send nothing. */
  draft?: boolean;
  /**
   * All else is taken for the model's own words.
   * @internal
   */
  passedOn?: PassedOn;
  /**
   * The draft that goes once this mail is out or saved.
   * @internal
   */
  replaces?: Replaced;
  /**
   * For an answer to an invitation: the event, and what the answer is.
   * @internal
   */
  rsvp?: { event: string; answer: string };
}

/**
 * A stored draft that a mail takes the place of.
 * @internal
 */
export interface Replaced {
  draft: Message;
  /** Whether its text and files live on in the mail: all of them, some or none. */
  keeps: "all" | "some" | "none";
  /** The call's input, by which a repeat is known when the draft has gone. */
  request: unknown;
}

/** A mail that is out, or in Drafts, by this call or an earlier one. */
export type Sent = Receipt & {
  /** Whether an earlier call sent it. */
  duplicate: boolean;
  /** The recipients that it did not go to after all. */
  refused?: string[];
};

/** The only way for a tool to send mail. */
export interface Outbound {
  /** The addresses that the operator named as the sender's own. The first is the usual `from`. */
  own: readonly Address[];
  /**
   * The same for one account, with only its addresses as `own`. It changes nothing where the caller has one.
   * @internal
   */
  forAccount(choice: AccountChoice): Outbound;
  /**
   * The account that `forAccount` chose among several.
   * @internal
   */
  account?: OneAccount;
  /**
   * Whether every mail is saved as a draft.
   * @internal
   */
  draftsOnly: boolean;
  /** Sends a mail once, if the operator's settings and the person allow it. */
  send(mail: OutgoingMail, options?: SendOptions): Promise<Sent>;
  /**
   * The result of the same request, if it has already replaced this draft.
   * @internal
   */
  repeatOf(draftId: string, request: unknown): Promise<Sent | undefined>;
  /**
   * What only the service's sending side can tell of a stored mail.
   * @internal
   */
  lookUp: Pick<Sender, "deliveredTo" | "tiesOfDraft">;
}
