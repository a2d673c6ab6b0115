import { z } from "zod";
import { type MailboxRow, newRow } from "../rows.ts";
import { type Exchange, refuse, type Routes, valid } from "../wire.ts";

const newMailbox = z.object({ domainId: z.string(), email: z.string(), displayName: z.string().optional() });
const LOCAL_PART = /^(?=.{1,64}$)[\w!#$%&'*+/=?^`{|}~-]+(?:\.[\w!#$%&'*+/=?^`{|}~-]+)*$/;

function create({ org, body, caps, heldElsewhere = [] }: Exchange): object {
  const { domainId, email, displayName = null } = valid(newMailbox, body);
  const domain = org.domains.find(({ id }) => id === domainId) ?? refuse(400, "Domain not found");
  if (!domain.isSendingEmailEnabled || !domain.isReceivingEmailEnabled) {
    refuse(400, "Domain must have sending and receiving enabled to create a mailbox");
  }
  const [local = "", host = ""] = email.split("@");
  if (host.toLowerCase() !== domain.domain || !LOCAL_PART.test(local)) refuse(400, "Invalid email address");
  if (heldElsewhere.includes(email) || org.mailboxes.some((mailbox) => mailbox.email === email)) {
    refuse(409, "Mailbox already exists");
  }
  if (org.mailboxes.length >= (caps?.mailboxes ?? Infinity)) {
    refuse(402, "Inbox limit reached", { why: `The plan allows ${caps?.mailboxes} inboxes` });
  }
  const mailbox: MailboxRow = { ...newRow("mbx"), email, domainId, displayName, status: "active" };
  org.mailboxes.push(mailbox);
  return { id: mailbox.id, email, status: mailbox.status };
}

export const mailboxRoutes: Routes = {
  "POST /api/inbox/v1/mailboxes/create": create,
  "GET /api/inbox/v1/mailboxes/list": ({ org }) =>
    org.mailboxes.toReversed().map(({ domainId: _, ...mailbox }) => ({ ...mailbox, quota: "5 GB" })),
};
