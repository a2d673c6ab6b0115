import type { Backend } from "../../backend/mod.ts";
import { ReloopContacts } from "./contacts.ts";
import { ReloopDomains } from "./domains.ts";
import { ReloopInbox } from "./inbox.ts";
import { ReloopMailboxes } from "./mailboxes.ts";
import { createRequester, type Upstream } from "./request.ts";
import { ReloopSender } from "./sender.ts";

/** Reloop as a backend. The origin is fixed here, and no call can change it. */
export function createReloop(upstream: Upstream, nativeScheduling: boolean): Backend {
  return (call) => {
    const request = createRequester(upstream, call);
    const mailboxes = new ReloopMailboxes(request);
    return {
      contacts: new ReloopContacts(request, call),
      domains: new ReloopDomains(request),
      mailboxes,
      inbox: new ReloopInbox(request, call),
      sender: new ReloopSender(request, call, mailboxes, nativeScheduling),
    };
  };
}
