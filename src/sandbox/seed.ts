import { Organization } from "./organization.ts";
import { receive } from "./receive.ts";
import { addContact } from "./routes/contacts.ts";
import { addDomain, checkDns } from "./routes/domains.ts";
import { type Incoming, type LogRow, type MailboxRow, newRow } from "./rows.ts";
import { INVOICE, LATER_MAIL, OUR_ANSWER, QUESTION } from "./seed_mail.ts";

const HOUR_MS = 60 * 60 * 1000;

function hoursAgo(hours: number): string {
  return new Date(Date.now() - hours * HOUR_MS).toISOString();
}

function addContacts(org: Organization): void {
  const group = { ...newRow("grp"), name: "Customers" };
  const channel = { ...newRow("chn"), name: "Product news", defaultSubscription: "opt_out" };
  org.groups.push(group);
  org.channels.push(channel);
  addContact(org, { email: "bounced@example.com", status: "blocked" }).suppressionReason = "hard_bounce";
  addContact(org, { email: "former-reader@example.com", status: "unsubscribed" });
  addContact(org, {
    email: QUESTION.fromEmail,
    firstName: "Corner",
    lastName: "Bakery",
    properties: { plan: "weekly", seats: 5 },
    groupIds: [group.id],
    channels: [{ channelId: channel.id, subscription: "opt_in" }],
  });
}

function addSampleMail(org: Organization, mailbox: MailboxRow): void {
  const question = receive(org, mailbox, { ...QUESTION, createdAt: hoursAgo(30) });
  const answer: LogRow = {
    ...newRow("eml", hoursAgo(28)),
    fromEmail: mailbox.email,
    fromName: mailbox.displayName,
    toEmails: [question.fromEmail],
    ccEmails: null,
    bccEmails: null,
    subject: `Re: ${question.subject}`,
    textBody: OUR_ANSWER,
    htmlBody: null,
    status: "delivered",
  };
  org.logs.set(answer.id, answer);
  org.threads.get(question.threadId)!.entries.push(answer);
  const later = LATER_MAIL.toSpliced(-1, 0, INVOICE);
  later.forEach((mail, index) => receive(org, mailbox, { ...mail, createdAt: hoursAgo(later.length - index) }));
}

/** An organization with a verified domain, a mailbox and contacts. `mail` takes the place of the sample mail. */
export function seededOrganization(mail?: Incoming[]): Organization {
  const org = new Organization();
  const domain = addDomain(org, { domain: "sandbox.test", click_tracking: false, open_tracking: false });
  checkDns(domain, true);
  const email = "inbox@sandbox.test";
  const mailbox: MailboxRow = {
    ...newRow("mbx"),
    email,
    domainId: domain.id,
    displayName: "Sandbox",
    status: "active",
  };
  org.mailboxes.push(mailbox);
  org.templates.push({
    ...newRow("tpl"),
    id: "tpl_welcome",
    subject: "Welcome, {{{name}}}",
    html: "<p>Hello {{{name}}}!</p>",
  });
  addContacts(org);
  if (!mail) addSampleMail(org, mailbox);
  const arrival = ({ createdAt }: Incoming): number => createdAt ? Date.parse(createdAt) : Number.MAX_SAFE_INTEGER;
  for (const incoming of mail?.toSorted((a, b) => arrival(a) - arrival(b)) ?? []) receive(org, mailbox, incoming);
  return org;
}
