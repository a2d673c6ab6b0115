import type { makeCertificates } from "./certificates.ts";

export const ACCOUNT = "alice@example.test";
export const PASSWORD = "correct-horse-battery";

/** Each folder's name, and its special-use flag if it has one. */
export const FOLDERS: Record<string, string | null> = {
  Sent: "\\Sent",
  Drafts: "\\Drafts",
  Junk: "\\Junk",
  Trash: "\\Trash",
  Archive: "\\Archive",
};

export const SHARED_PREFIX = "Other Users/";

/** Another person's folders, which the account may write to. Her Sent and Archive are flagged as such. */
export const SHARED = {
  inbox: `${SHARED_PREFIX}bea/INBOX`,
  sent: `${SHARED_PREFIX}bea/Sent`,
  archive: `${SHARED_PREFIX}bea/Archive`,
};

/** The same as {@linkcode FOLDERS} has them, by their names within their namespace. */
export const SHARED_FOLDERS = { "bea/INBOX": null, "bea/Sent": "\\Sent", "bea/Archive": "\\Archive" };

export interface MailServerOptions {
  /** Adds the folders in {@linkcode SHARED}, in the namespace of other users. Not on Cyrus. */
  shared?: boolean;
  /** IMAP extensions to switch off, such as MOVE, UIDPLUS, IDLE or SPECIAL-USE. */
  without?: string[];
  /** The provider files its own Sent copy, with the trace headers that Gmail's have. */
  filesSent?: boolean;
  /** How long after accepting a mail it does so. */
  filingDelayMs?: number;
  /** STARTTLS on both protocols, in place of TLS from the start. */
  starttls?: boolean;
  /** In place of the usual five. */
  folders?: Record<string, string | null>;
  /** The SIZE that SMTP announces, in bytes. */
  maxSize?: number;
  /** The name in the certificate. Anything but localhost must be refused. */
  certificateFor?: string;
  /** For a test that only one server can run. The default is POSTERN_TEST_SERVER, or else the mock. */
  kind?: string;
  /** The provider to answer as, from `personalities/mod.ts`. The default is POSTERN_TEST_PERSONALITY, or else none. */
  personality?: string;
  /** Dovecot also takes XOAUTH2, and has this issuer's introspection say whose a token is. */
  issuer?: { introspectionUrl: string; clientId: string; clientSecret: string; scope: string };
  /** The mock's IMAP also takes XOAUTH2, with this one token. */
  accessToken?: string;
  /** Further plugins of the mock, by name or as functions. Real servers ignore them. */
  // deno-lint-ignore no-explicit-any
  plugins?: (string | ((server: any) => void))[];
}

/** What each kind of server is started from. */
export interface Setup extends MailServerOptions {
  without: string[];
  folders: Record<string, string | null>;
  tls: ReturnType<typeof makeCertificates>;
  /** A folder of its own, which holds cert.pem and key.pem. */
  directory: string;
  /** A plain SMTP port that takes mail for the outbox. */
  relayPort: number;
}

export interface Running {
  imapPort: number;
  /** Where the server has a submission service of its own. */
  smtpPort?: number;
  stop(): Promise<void>;
}
