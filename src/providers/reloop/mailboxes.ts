import type { Mailbox, Mailboxes } from "../../backend/mailboxes.ts";
import type { Requester } from "./request.ts";
import { entity, list, text } from "./wire.ts";

function readMailbox(body: unknown): Mailbox {
  const wire = entity(body, "a mailbox", "email");
  return { id: wire.id, address: wire.email, displayName: text(wire.displayName), status: text(wire.status) };
}

/** The mailbox routes of Reloop's inbox service. */
export class ReloopMailboxes implements Mailboxes {
  constructor(private readonly request: Requester) {}

  list(): Promise<Mailbox[]> {
    return this.request({
      path: "/api/inbox/v1/mailboxes/list",
      read: (body) => list(body, "a list of mailboxes").map(readMailbox),
    });
  }

  create(mailbox: { domainId: string; address: string; displayName?: string }): Promise<Mailbox> {
    return this.request({
      method: "POST",
      path: "/api/inbox/v1/mailboxes/create",
      // No password: none is needed, and Reloop would store it unhashed.
      body: { domainId: mailbox.domainId, email: mailbox.address, displayName: mailbox.displayName },
      howToCheck: "look for it with list_mailboxes. Creating it again does no harm.",
      read: readMailbox,
    });
  }
}
