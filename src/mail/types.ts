/** A mail as it arrived. Every part is the sender's choice. */
export interface MailInput {
  /** The subject line. It also tells a forward from a reply. */
  subject?: string | null;
  /** The HTML part. Where there is one, even of white space alone, it is what the person saw. */
  html?: string | null;
  /** The plain-text part. */
  text?: string | null;
  /** The sender's display name, or any other header text, read only for the injection flag. */
  senderName?: string | null;
  /** The attachments' file names, read only for the injection flag. */
  attachmentNames?: readonly string[];
}

/** How to shape a mail. */
export interface ShapeOptions {
  /** Cut the body in the middle so that it is at most this long. Uncut when absent. */
  maxChars?: number;
  /** Keep quoted history, signatures, disclaimers and other noise. */
  includeQuoted?: boolean;
  /** Shorten long URLs, visibly, and show where wrapped ones lead. Otherwise they stay byte-exact. */
  shortenUrls?: boolean;
  /**
   * Write text for a person, with no Markdown. It is not made safe to render.
   * @internal
   */
  asPlainText?: boolean;
}

/** A kind of content that was taken out of a body. */
export type Removal =
  | "hidden_text"
  | "comments"
  | "invisible_characters"
  | "images"
  | "quoted_history"
  | "signature"
  | "over_limit";

/** Why a mail looks written for an assistant. Fixed codes, so that hidden text is never echoed. */
export type InjectionReason =
  | "instruction_override"
  | "role_switch"
  | "fake_chat_markup"
  | "forged_marker"
  | "tool_order"
  | "prompt_request"
  | "concealment"
  | "addresses_assistant";

/** A mail as a person would see it. */
export interface ShapedMessage {
  /** The visible text as Markdown, without untrusted-content markers. */
  body: string;
  /** Whether part of the visible text is missing from `body`. */
  truncated: boolean;
  /** Whether any part of the original, hidden ones included, seems to address an assistant. A heuristic. */
  suspected_injection: boolean;
  /** Why the mail was flagged. Empty when it was not. */
  reasons: InjectionReason[];
  /** What was taken out. */
  removed: Removal[];
  /** Only where the mail shows pictures and no words: their alternative texts, which `body` then gives too. */
  pictures?: string[];
}
