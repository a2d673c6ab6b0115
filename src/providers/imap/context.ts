import type { FetchMessageObject } from "imapflow";
import type { Call } from "../../backend/provider.ts";
import type { Account } from "../../config/account.ts";
import type { MoveLog } from "./filing/move_log.ts";
import type { Index } from "./index/mod.ts";
import type { Source } from "./reading/outline.ts";
import type { Session } from "./session/session.ts";

/** What the reading and filing code works with during one tool call. */
export interface ImapCall {
  account: Account;
  session: Session;
  call: Call;
  /** Loads the index on first use, which a plain digest never makes. */
  index(): Promise<Index>;
  moves: MoveLog;
  /** Where each mail that this call has listed or read is, by id, with its outline if that has been fetched. */
  listed: Map<string, Source & { uid: number; row?: FetchMessageObject }>;
  /** The small attachments that came with a mail's text, by `message id/attachment id`. */
  fetchedFiles: Map<string, { bytes: Uint8Array; charset?: string }>;
  /** The next UID of each folder when this call last listed it, by path. */
  listedUpTo: Map<string, number>;
}
