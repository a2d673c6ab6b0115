import type { Message } from "../backend/message.ts";
import type { OutgoingFile, OutgoingMail, Receipt } from "../backend/sending.ts";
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
  /** The mail that is forwarded, and what the model wrote above it. */
  forward?: { original: Message; note: Pick<OutgoingMail, "text" | "html"> };
  /** Where each such file comes from: a mail, or a path in the operator's folder. */
  files: ReadonlyMap<OutgoingFile, Message | string>;
}

/** What the gate needs to know besides the mail. */
export interface SendOptions {
  /** The caller's own key. A new one sends the same mail again on purpose. */
  idempotencyKey?: string;
  /** Finds the reasons to ask the person about this mail. It is called only when the answer matters. */
  assess?(): Promise<Concern[]>;
  /** Addresses that the backend should not mail, but might. The allowlist must hold them too. */
  mayAlsoReach?: string[];
  /** Stops the mail unless the person is asked and approves. */
  objection?: ToolError;
  /** Save the mail as a draft, and send nothing. */
  draft?: boolean;
  /**
   * All else is taken for the model's own words.
   * @internal
   */
  passedOn?: PassedOn;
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
  /** Sends a mail once, if the operator's settings and the person allow it. */
  send(mail: OutgoingMail, options?: SendOptions): Promise<Sent>;
}
