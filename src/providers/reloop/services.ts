import type { Services } from "../../backend/mod.ts";
import type { Call, Caller } from "../../backend/provider.ts";
import type { Sender } from "../../backend/sending.ts";
import type { Config } from "../../config/config.ts";
import { ReloopContacts } from "./contacts.ts";
import { ReloopDomains } from "./domains.ts";
import { ReloopInbox } from "./inbox.ts";
import { ReloopMailboxes } from "./mailboxes.ts";
import { createRequester, type Upstream } from "./request.ts";
import { SendKeys } from "./send_keys.ts";
import { ReloopSender } from "./sender.ts";

/** Reloop has every service. */
export type ReloopServices = Services & { sender: Sender };

/** Makes the function that opens Reloop for one call. What is known of idempotency keys outlives the call. */
export function createOpener(upstream: Upstream, config: Config): (caller: Caller, call: Call) => ReloopServices {
  const keys = new SendKeys();
  return (caller, call) => {
    const request = createRequester(upstream, caller.id, call.signal);
    const mailboxes = new ReloopMailboxes(request);
    return {
      contacts: new ReloopContacts(request, call),
      domains: new ReloopDomains(request),
      mailboxes,
      inbox: new ReloopInbox(request, call),
      sender: new ReloopSender(request, call, mailboxes, keys, config.nativeScheduling),
    };
  };
}
