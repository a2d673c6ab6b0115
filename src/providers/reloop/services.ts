import type { Services } from "../../backend/mod.ts";
import type { Call, Caller, Fetch } from "../../backend/provider.ts";
import type { Sender } from "../../backend/sending.ts";
import type { Config } from "../../config/config.ts";
import { openStore } from "../../store/mod.ts";
import type { Logger } from "../../support/logger.ts";
import { ReloopContacts } from "./contacts.ts";
import { ReloopDomains } from "./domains.ts";
import { ReloopInbox } from "./inbox.ts";
import { ReloopMailboxes } from "./mailboxes.ts";
import { LIST_HEADERS, ListHeaders } from "./reading/list_headers.ts";
import { withRecall } from "./recall.ts";
import { createRequester } from "./request.ts";
import { Ledger } from "./sending/ledger.ts";
import { createSender } from "./sending/sender.ts";

/** Reloop has every service. */
export type ReloopServices = Services & { sender: Sender };

/** Makes the function that opens Reloop for one call. The ledger of sends outlives the call. */
export function createOpener(
  config: Config,
  logger: Logger,
): (caller: Caller, call: Call, fetch: Fetch) => ReloopServices {
  const ledger = new Ledger(openStore(config.stateDir));
  const knownHeaders = openStore(undefined).table<Record<string, string>>(LIST_HEADERS);
  const { baseUrl, timeoutMs } = config;
  return (caller, call, fetch) => {
    const { request, recall } = withRecall(
      createRequester({ baseUrl, timeoutMs, logger, fetch }, caller.id, call.signal),
    );
    const domains = new ReloopDomains(request);
    const sending = {
      request: recall,
      call,
      mailboxes: new ReloopMailboxes(recall),
      domains,
    };
    return {
      contacts: new ReloopContacts(request, call),
      domains,
      mailboxes: new ReloopMailboxes(request),
      inbox: new ReloopInbox(
        request,
        call,
        new ListHeaders(request, knownHeaders, caller.id),
        (id) => ledger.answered.get(id),
        (id) => ledger.noteCancelled(id),
      ),
      sender: createSender(sending, ledger, config.nativeScheduling),
    };
  };
}
