import type { MessageStructureObject as Node } from "imapflow";
import type { Email } from "postal-mime";
import { isButtonPress } from "../../../backend/automatic_mail.ts";
import { type Headed, provenAddresses, valuesOf } from "../headers.ts";

const RECIPIENT_HEADERS = ["to", "cc", "bcc"];
/** Only a server that takes mail in for a mailbox writes these. */
const DELIVERY_HEADERS = ["delivered-to", "x-original-to", "envelope-to", "received-spf"];
const AUTO_REPLY_HEADERS = ["x-autoreply", "x-autorespond", "x-apple-unsubscribe"];

/** The headers that {@linkcode proofOfSending} goes by. */
export const PROOF_HEADERS = [
  ...RECIPIENT_HEADERS,
  ...DELIVERY_HEADERS,
  ...AUTO_REPLY_HEADERS,
  ...["from", "received", "authentication-results", "auto-submitted", "content-type", "subject"],
];

/** How a server records mail from someone who has logged in: the A of RFC 3848, or its own web client. */
const LOGGED_IN = /^(?:(?:E|UTF8)SMTPS?A|HTTP\w*|MAPI)$/i;

/** A sender chooses the name after `from` and the address after `for`, so a second `with` proves nothing. */
function recordsLogin(received: string): boolean {
  const clauses = [...received.replace(/\([^()]*\)/g, " ").matchAll(/\bwith\s+(\w+)/gi)];
  return clauses.length > 0 && clauses.every(([, protocol = ""]) => LOGGED_IN.test(protocol));
}

/**
 * Gmail files any mail whose From is the account under Sent, a forged one too. A sender can add headers, but cannot
 * remove those that the provider writes on arrival, nor put a Received above the provider's own.
 */
function cameFromOutside(mail: Email): boolean {
  if (valuesOf(mail, ...DELIVERY_HEADERS).length > 0) return true;
  const [topmost] = valuesOf(mail, "received");
  return topmost === undefined ? valuesOf(mail, "authentication-results").length > 0 : !recordsLogin(topmost);
}

/** Anyone can draw an out-of-office answer or a read receipt, and some providers file those in Sent. */
function isAutomatic(mail: Email): boolean {
  return valuesOf(mail, "auto-submitted").some((value) => !/^no\b/i.test(value)) ||
    valuesOf(mail, "content-type").some((value) => /^multipart\/report/i.test(value)) ||
    valuesOf(mail, ...AUTO_REPLY_HEADERS).length > 0;
}

/** Whether a part answers an invitation, whatever the language of the subject. */
function holdsInvitationAnswer({ type, parameters, childNodes = [] }: Node): boolean {
  if (type.startsWith("multipart/")) return childNodes.some(holdsInvitationAnswer);
  return /calendar|ics/.test(type) && /^(?:reply|counter|refresh)$/i.test(parameters?.method ?? "");
}

/** Who wrote to whom, if this mail in Sent really left the account. Whether the authors are its own is a setting. */
export async function proofOfSending(
  { mail, flags }: Headed,
  structure: Node | undefined,
): Promise<{ authors: string[]; recipients: string[] } | undefined> {
  if (flags.has("\\Draft") || cameFromOutside(mail) || isAutomatic(mail)) return undefined;
  const authors = await provenAddresses(mail, "from");
  if (authors.length === 0 || (structure && holdsInvitationAnswer(structure))) return undefined;
  const recipients = await provenAddresses(mail, ...RECIPIENT_HEADERS);
  return { authors, recipients: recipients.filter((address) => !isButtonPress(mail.subject ?? "", address)) };
}
