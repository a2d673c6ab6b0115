import type { Call } from "../../backend/provider.ts";
import type { RecentMap } from "../../support/recent_map.ts";
import type { Account } from "../../config/account.ts";
import type { Session } from "./session/session.ts";

/** What has been seen of a thread. */
export interface SeenThread {
  /** The Message-ID of its first mail. */
  root: string;
  /** The folders in which its mail was seen. */
  paths: Set<string>;
}

/** What the reading and filing code works with during one tool call. */
export interface ImapCall {
  account: Account;
  session: Session;
  call: Call;
  /** By thread id, for the life of the process. It saves a search, and nothing is lost with it. */
  seenThreads: RecentMap<SeenThread>;
  /** The small attachments that came with a mail's text, by `message id/attachment id`. */
  fetchedFiles: Map<string, { bytes: Uint8Array; charset?: string }>;
  /** The next UID of each folder when this call last listed it, by path. */
  listedUpTo: Map<string, number>;
}
