import type { Services } from "./mod.ts";
import type { Sender } from "./sending.ts";

/** What only some mail services can do. Tools and fields are offered by these, never by a service's name. */
export const CAPABILITIES = [
  "contacts",
  "domains",
  // It hosts many mailboxes, makes more on request, and sends from any verified domain.
  "many_mailboxes",
  // It stores templates, and keeps tags and a channel with a sent mail.
  "templates",
  "scheduling",
  // It has folders of a person's own making.
  "folders",
] as const;
export type Capability = typeof CAPABILITIES[number];

/** What each kind of service can do. The list of tools is written out for each, so that a start need not build it. */
export const PROFILES = {
  platform: ["contacts", "domains", "many_mailboxes", "templates", "scheduling"],
  mailbox: ["folders"],
} as const satisfies Record<string, Capability[]>;

/** Who is calling, once their credential has been taken. */
export interface Caller {
  /** Keeps one caller's sends and limits apart from another's. Mail identities derive from it, so it never changes. */
  id: string;
  /** Signs a question to the person, so that any replica can check the answer. */
  signingKey: string;
  /** Replaced wherever they turn up in a result. Never a password, which could be an ordinary word of a mail. */
  secrets: string[];
}

/** The id of an own mailbox. Sent mail carries hashes of it, so it holds nothing of a password, and outlives any. */
export function accountIdOf(address: string): string {
  return `imap:${address.toLowerCase()}`;
}

/** What a provider knows of the tool call that it serves. */
export interface Call {
  signal: AbortSignal;
  /** Adds a sentence to the result's `warnings`. */
  warn(sentence: string): void;
  /** Reports progress, if the client asked for it. */
  progress(done: number, total: number, message: string): void;
}

/** The part of the global `fetch` that a provider uses. */
export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** A mail service, opened for one call. */
export type Opened = Partial<Services> & Pick<Services, "mailboxes" | "inbox"> & { sender: Sender };

/** One line of `doctor`'s report. */
export interface Finding {
  verdict: "ok" | "warn" | "FAIL";
  subject: string;
  text: string;
}

/** The words that Postern uses for a service. */
export interface Wording {
  /** Ends the sentence "Postern runs email on …". */
  name: string;
  /** Where a person can see the mail for themselves: "in …". */
  whereToLook: string;
  /** What a caller sends over HTTP: "Send …". */
  credential: string;
}

/** All that the rest of Postern knows of a mail service. Making one is cheap, and connects to nothing. */
export interface Provider {
  capabilities: ReadonlySet<Capability>;
  wording: Wording;
  /** Loads the provider's code on first use. Any HTTP request of this call goes through `fetch`. */
  open(caller: Caller, call: Call, fetch?: Fetch): Promise<Opened>;
  /** Checks the service for `doctor`, changing nothing. */
  probe(caller: Caller): AsyncIterable<Finding>;
  /** Says that the process is about to end, so that running sends wait for nothing that they can do without. */
  hurry(): void;
  /** Ends any connection that it keeps. */
  close(): Promise<void>;
}
