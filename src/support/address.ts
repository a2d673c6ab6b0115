import { attempt, invalid, quote, ToolError } from "./errors.ts";
import { asciiDomain, domainOf } from "./hostname.ts";

/** One parsed mail address. */
export interface Address {
  /** `local@domain`, with the domain in lower-case ASCII. */
  address: string;
  /** The display name, if any. */
  name?: string;
}

// Quoted local parts and address literals are refused: mail servers disagree on where they lead.
const DOT_ATOM = /^[\p{L}\p{N}\p{M}!#$%&'*+/=?^_`{|}~-]+(?:\.[\p{L}\p{N}\p{M}!#$%&'*+/=?^_`{|}~-]+)*$/u;
const MAX_ADDRESS_LENGTH = 254;
const MAX_ENTRY_LENGTH = 500;
const MAX_SOURCE_LENGTH = 10_000;
const FIX = "Write each address as a@example.com or Name <a@example.com>, with quotes around a name that has a comma.";

/** Whether `text` holds a line break or another control character, which a header cannot carry. */
export function breaksHeader(text: string): boolean {
  return /(?!\t)[\p{Cc}\u2028\u2029]/u.test(text);
}

/** A bare address in its usual form, or undefined when `text` is not one. */
export function bareAddress(text: string): string | undefined {
  if (text.length > MAX_ADDRESS_LENGTH || /\p{Default_Ignorable_Code_Point}/u.test(text)) return undefined;
  const local = text.slice(0, Math.max(0, text.lastIndexOf("@")));
  const domain = asciiDomain(domainOf(text));
  return domain && DOT_ATOM.test(local) ? `${local}@${domain}` : undefined;
}

/** People do not quote names, and a header parser would cut `Acme, Inc. (Billing)` apart. */
const PLAINLY_NAMED = /^([^<>@"=]+)<([^<>]+)>$/;

/** One list entry whose quoted strings are emptied: an address, bare or in brackets after a name. */
const ENTRY = /^(?:[^<>@:]*:)?\s*(?:(?:[^<>@]*|[^<>\s]+\s*)<\s*([^<>\s]+)\s*>|([^<>\s()]+))\s*(?:\([^<>@]*\))?$/;

/** The addresses as they were written. The parser is lenient: it reads `john smith@x.com` as `smith@x.com`. */
function writtenAddresses(typed: string): (string | undefined)[] {
  const entries = typed.replace(/"(?:[^"\\]|\\.)*"/g, '""').split(/[,;]/).map((entry) => entry.trim()).filter(Boolean);
  return entries.map((entry) =>
    entry.length > MAX_ENTRY_LENGTH ? undefined : ENTRY.exec(entry)?.slice(1).find(Boolean)
  );
}

/** Every address in `source`. Refuses what it cannot read whole, so that no recipient is lost or smuggled in. */
export async function parseAddresses(source: string, field: string): Promise<Address[]> {
  const typed = source.trim().replace(/^mailto:/i, "");
  if (breaksHeader(typed)) throw invalid(`${field} holds a line break or control character.`, FIX);
  const [, plainName = "", inBrackets = typed] = PLAINLY_NAMED.exec(typed) ?? [];
  const lone = bareAddress(inBrackets);
  if (lone) return [plainName ? { address: lone, name: plainName.trim() } : { address: lone }];

  const unreadable = invalid(`${field} is not a mail address: ${quote(source)}.`, FIX);
  if (typed.length > MAX_SOURCE_LENGTH) throw unreadable;
  const { addressParser } = await import("postal-mime");
  const entries = addressParser(typed, { flatten: true });
  const written = writtenAddresses(typed);
  if (entries.length === 0 || entries.length !== written.length) throw unreadable;
  return entries.map(({ name, address: found = "" }, index) => {
    const address = bareAddress(found);
    if (!address || address !== bareAddress(written[index] ?? "") || breaksHeader(name)) throw unreadable;
    return name ? { address, name } : { address };
  });
}

/** The one address in `source`. */
export async function parseAddress(source: string, field: string): Promise<Address> {
  const [first, ...others] = await parseAddresses(source, field);
  if (!first || others.length > 0) throw invalid(`${field} must be one address, not ${quote(source)}.`, FIX);
  return first;
}

/** A service may store a display name without its quotes, and the name may hold an `@`. */
const NAME_AND_BRACKETS = /^[^<>]*<([^<>]+)>\s*$/;

/** The bare addresses in a stored header, or none where it cannot be read: a sender's words must not reach an error. */
export async function addressesIn(source: string): Promise<Address[]> {
  const parsed = await attempt(parseAddresses(source, "address"));
  if (!(parsed instanceof ToolError)) return parsed.map(({ address }) => ({ address }));
  const address = bareAddress(NAME_AND_BRACKETS.exec(source)?.[1] ?? "");
  return address ? [{ address }] : [];
}

/** An address as a header carries it. A name that could be taken for an address is left out. */
export function formatAddress({ address, name }: Address): string {
  if (!name || /[<>@]/.test(name)) return address;
  return /[",;:()[\]\\]/.test(name) ? `"${name.replace(/["\\]/g, "\\$&")}" <${address}>` : `${name} <${address}>`;
}

/** Whether two bare addresses are the same but for letter case. */
export function sameAddress(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}
