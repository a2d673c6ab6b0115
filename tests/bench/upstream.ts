import { LATER_MAIL } from "../../src/sandbox/seed_mail.ts";
import { INBOX } from "../support/calls.ts";

export const CONTACT = {
  object: "contact",
  id: "con_k3x9w1m2",
  email: "ada@example.com",
  firstName: "Ada",
  lastName: null,
  status: "subscribed",
  properties: { plan: "pro", seats: "5" },
  groups: [{ id: "grp_a1", name: "Beta" }],
  channels: [{ id: "chn_b2", name: "News", subscription: "opt_in" }],
  createdAt: "2026-03-01T09:00:00.000Z",
  updatedAt: "2026-03-01T09:00:00.000Z",
};

const REPLIES = Object.entries({
  "/api/contacts/list": { contacts: [CONTACT], total: 1 },
  "/api/mail/v1/send": { success: true, id: "eml_p7q2r8", status: "sent", timestamp: CONTACT.createdAt },
  "/api/logs/v1/emails": { data: [], total: 0 },
  "/api/domain/v1/list": { domains: [{ id: "domain_a1", domain: "sandbox.test", status: "active" }], total: 1 },
  "/api/inbox/v1/mailboxes/list": [{ id: "mbx_d4", email: INBOX }],
  "/api/inbox/v1/messages": LATER_MAIL.map((mail, index) => ({ ...mail, files: undefined, id: `inb_${index}` })),
  "/contacts/": CONTACT,
}).map(([path, reply]) => [path, JSON.stringify(reply)] as const);

/** Fixed answers with no state, so that the upstream is never what is measured. */
export function cannedReply({ url }: Request) {
  const [, body] = REPLIES.find(([path]) => url.includes(path)) ?? [];
  return new Response(body, { status: body ? 200 : 404, headers: { "content-type": "application/json" } });
}
