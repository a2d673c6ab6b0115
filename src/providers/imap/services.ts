import type { Call, Finding, Opened } from "../../backend/provider.ts";
import type { Account } from "../../config/account.ts";
import { openStore } from "../../store/mod.ts";
import type { Logger } from "../../support/logger.ts";
import { once } from "../../support/once.ts";
import type { ImapCall } from "./context.ts";
import { MoveLog } from "./filing/move_log.ts";
import { createInbox, createMailboxes } from "./inbox.ts";
import { probeImap } from "./probes.ts";
import { createSender } from "./sending/sender.ts";
import { Session } from "./session/session.ts";

/** The part of the provider that loads on first use, and lives as long as the process. */
export interface Services {
  open(call: Call): Opened;
  probe(): AsyncIterable<Finding>;
  hurry(): void;
  close(): Promise<void>;
}

/** Those of one account. */
export interface AccountServices extends Services {
  session: Session;
  contextFor(call: Call): ImapCall;
}

export function openCall(context: ImapCall): Opened {
  return { mailboxes: createMailboxes(context), inbox: createInbox(context), sender: createSender(context) };
}

/** The account's services over one session. */
export function createServices(account: Account, stateDir: string | undefined, logger: Logger): AccountServices {
  const session = new Session(account, logger);
  const index = once(async () => new (await import("./index/mod.ts")).Index(session, stateDir, logger));
  const moves = new MoveLog(openStore(stateDir), account);
  function contextFor(call: Call): ImapCall {
    return { account, session, call, index, moves, listed: new Map(), fetchedFiles: new Map(), listedUpTo: new Map() };
  }
  return {
    session,
    contextFor,
    open: (call) => openCall(contextFor(call)),
    async *probe(): AsyncGenerator<Finding> {
      yield* probeImap(session);
      const { probeSmtp } = await import("./sending/probe.ts");
      yield await probeSmtp(account);
    },
    hurry: () => session.hurry(),
    close: () => session.close(),
  };
}
