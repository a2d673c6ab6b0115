import type { Call, Finding, Opened } from "../../backend/provider.ts";
import type { Logger } from "../../support/logger.ts";
import { RecentMap } from "../../support/recent_map.ts";
import type { Account } from "../../config/account.ts";
import type { ImapCall, SeenThread } from "./context.ts";
import { createInbox, createMailboxes } from "./inbox.ts";
import { probeImap } from "./probes.ts";
import { createSender } from "./sending/sender.ts";
import { Session } from "./session/session.ts";

const REMEMBERED_THREADS = 10_000;

/** The part of the provider that loads on first use, and lives as long as the process. */
export interface Services {
  open(call: Call): Opened;
  probe(): AsyncIterable<Finding>;
  hurry(): void;
  close(): Promise<void>;
}

/** The account's services over one session. */
export function createServices(account: Account, logger: Logger): Services {
  const session = new Session(account, logger);
  const seenThreads = new RecentMap<SeenThread>(REMEMBERED_THREADS);
  return {
    open(call): Opened {
      const context: ImapCall = { account, session, call, seenThreads, fetchedFiles: new Map(), listedUpTo: new Map() };
      return { mailboxes: createMailboxes(context), inbox: createInbox(context), sender: createSender(session, call) };
    },
    async *probe(): AsyncGenerator<Finding> {
      yield* probeImap(session);
      const { probeSmtp } = await import("./sending/probe.ts");
      yield await probeSmtp(account);
    },
    hurry: () => session.hurry(),
    close: () => session.close(),
  };
}
