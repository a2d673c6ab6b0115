import type { Services } from "../../backend/mod.ts";
import type { Call, Caller } from "../../backend/provider.ts";
import type { Sender } from "../../backend/sending.ts";
import type { Config } from "../../config/config.ts";
import { ReloopContacts } from "./contacts.ts";
import { ReloopDomains } from "./domains.ts";
import { ReloopInbox } from "./inbox.ts";
import { ReloopMailboxes } from "./mailboxes.ts";
import { withRecall } from "./recall.ts";
import { createRequester, type Upstream } from "./request.ts";
import { Ledger } from "./sending/ledger.ts";
import { createSender } from "./sending/sender.ts";

/** Reloop has every service. */
export type ReloopServices = Services & { sender: Sender };

function metered(upstream: Upstream, { meterReply }: Call): Upstream {
  if (!meterReply) return upstream;
  return { ...upstream, fetch: (url, init) => meterReply(upstream.fetch(url, init), init.method === "GET") };
}

/** Makes the function that opens Reloop for one call. The ledger of sends outlives the call. */
export function createOpener(upstream: Upstream, config: Config): (caller: Caller, call: Call) => ReloopServices {
  const ledger = new Ledger();
  return (caller, call) => {
    const { request, recall } = withRecall(createRequester(metered(upstream, call), caller.id, call.signal));
    const domains = new ReloopDomains(request);
    const sending = {
      request: recall,
      call,
      mailboxes: new ReloopMailboxes(recall),
      domains,
      inbox: new ReloopInbox(recall, call),
    };
    return {
      contacts: new ReloopContacts(request, call),
      domains,
      mailboxes: new ReloopMailboxes(request),
      inbox: new ReloopInbox(request, call, (id) => ledger.noteCancelled(id)),
      sender: createSender(sending, ledger, config.nativeScheduling),
    };
  };
}
