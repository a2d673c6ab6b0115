// The one place that loads imapflow. Everywhere else imports only its types.
import "./pino_guard.ts";
import { ImapFlow as Client, type ListOptions, type ListResponse } from "imapflow";
export { specialUse } from "imapflow/lib/special-use.js";

/** imapflow's client. That asks for the inbox's counts under the translated name that XLIST gives, which is refused. */
export class ImapFlow extends Client {
  override async list(options?: ListOptions): Promise<ListResponse[]> {
    const listing = await super.list(options);
    const inbox = listing.find(({ specialUse, path }) => specialUse === "\\Inbox" && path !== "INBOX");
    if (inbox && options?.statusQuery) inbox.status = await this.status("INBOX", options.statusQuery) || undefined;
    return listing;
  }
}
