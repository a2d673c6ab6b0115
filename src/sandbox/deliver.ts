import { addressParser } from "postal-mime";
import type { Organization } from "./organization.ts";
import { headerIdOf, receive } from "./receive.ts";
import type { Incoming, LogRow, MailboxRow, Transmission } from "./rows.ts";

/** Mail to this address comes back undelivered. */
export const BOUNCING_ADDRESS = "bounce@sandbox.test";

/** The address that a recipient's mail program would show for an entry. */
export function addressOf(entry: string): string {
  return addressParser(entry)[0]?.address ?? entry;
}

/** `name+tag@` falls back to `name@`. */
function mailboxAt(org: Organization, address: string): MailboxRow | undefined {
  const exactly = (wanted: string): MailboxRow | undefined =>
    org.mailboxes.find(({ email, status }) => email === wanted && status === "active");
  return exactly(address) ?? exactly(address.replace(/\+[^@]*@/, "@"));
}

function bounce(org: Organization, log: LogRow): void {
  log.status = "bounced";
  log.errorMessage = `550 5.1.1 <${BOUNCING_ADDRESS}>: no such user`;
  const sender = mailboxAt(org, log.fromEmail);
  if (!sender) return;
  receive(org, sender, {
    fromEmail: "mailer-daemon@sandbox.test",
    fromName: "Mail Delivery System",
    subject: "Undelivered Mail Returned to Sender",
    textBody: `Your mail "${log.subject}" could not be delivered.\n\n${log.errorMessage}`,
    inReplyTo: headerIdOf(log),
  });
}

/** Plays the mail server. As in Reloop, a mail to several mailboxes is filed under the first only. */
export function deliver(
  org: Organization,
  log: LogRow,
  transmission: Transmission,
  rendered: Pick<Incoming, "subject" | "htmlBody">,
): void {
  const { envelope, headers, files } = transmission;
  org.transmissions.push(transmission);
  log.status = "delivered";
  const mailbox = envelope.map((address) => mailboxAt(org, address)).find(Boolean);
  if (mailbox) {
    receive(org, mailbox, {
      ...rendered,
      fromEmail: log.fromEmail,
      fromName: log.fromName ?? undefined,
      replyTo: log.replyTo ? addressOf(log.replyTo) : undefined,
      toEmails: log.toEmails.map(addressOf),
      ccEmails: log.ccEmails?.map(addressOf) ?? [],
      textBody: log.textBody ?? undefined,
      messageId: headerIdOf(log),
      inReplyTo: headers["In-Reply-To"],
      files,
    });
  }
  if (envelope.includes(BOUNCING_ADDRESS)) bounce(org, log);
}
