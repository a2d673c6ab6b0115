import { domainToUnicode } from "node:url";
import type { Email } from "postal-mime";
import type { Account } from "../../../config/account.ts";
import { domainOf } from "../../../support/hostname.ts";
import { fetchHeaders, type Headed, provenAddresses, valuesOf } from "../headers.ts";
import type { Connection } from "../session/connection.ts";
import { isOwnAddress } from "./checks.ts";

const PAGE_SIZE = 20;
/** The newest matches that are read for one address. Past them it counts as a stranger. */
const MAX_MATCHES = 500;

const RECIPIENT_HEADERS = ["to", "cc", "bcc"];
/** Only a server that takes mail in for a mailbox writes these. */
const DELIVERY_HEADERS = ["delivered-to", "x-original-to", "envelope-to", "received-spf"];
const AUTO_REPLY_HEADERS = ["x-autoreply", "x-autorespond"];
const HEADERS = [
  ...RECIPIENT_HEADERS,
  ...DELIVERY_HEADERS,
  ...AUTO_REPLY_HEADERS,
  ...["from", "received", "authentication-results", "auto-submitted", "content-type"],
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

async function wasReallySent({ mail, flags }: Headed, account: Account): Promise<boolean> {
  if (flags.has("\\Draft") || cameFromOutside(mail) || isAutomatic(mail)) return false;
  const authors = await provenAddresses(mail, "from");
  return authors.length > 0 && authors.every((author) => isOwnAddress(author, account));
}

/** A header may hold an international domain in either form. */
function spellingsOf(address: string): string[] {
  const domain = domainOf(address);
  return [...new Set([address, address.slice(0, -domain.length) + domainToUnicode(domain)])];
}

/** Those of the lower-case `addresses` that the account has sent mail to, by what Sent holds. */
export async function mailedBefore(connection: Connection, account: Account, addresses: string[]): Promise<string[]> {
  const folder = await connection.folder("sent");
  if (!folder || (await connection.open(folder.path)).exists === 0) return [];
  const known = new Set<string>();
  for (const address of addresses) {
    if (known.has(address)) continue;
    // The search matches substrings and display names too, so it only says which mails to read.
    const or = spellingsOf(address).flatMap((text) => [{ to: text }, { cc: text }, { bcc: text }]);
    const unread = (await connection.search({ or })).slice(-MAX_MATCHES);
    while (unread.length > 0 && !known.has(address)) {
      for (const sent of await fetchHeaders(connection, unread.splice(-PAGE_SIZE), HEADERS)) {
        if (!await wasReallySent(sent, account)) continue;
        for (const recipient of await provenAddresses(sent.mail, ...RECIPIENT_HEADERS)) known.add(recipient);
      }
    }
  }
  return addresses.filter((address) => known.has(address));
}
