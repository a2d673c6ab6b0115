import type { DnsRecord } from "../../backend/domains.ts";

const TTL_SECONDS = 3600;
const MAX_STRING_BYTES = 255;
const encoder = new TextEncoder();

/** Writes each byte that `plain` does not match as `\DDD`, so that nothing in a value is read as zone syntax. */
function escape(bytes: Uint8Array, plain: RegExp): string {
  return Array.from(bytes, (byte) => {
    const character = String.fromCharCode(byte);
    return plain.test(character) ? character : `\\${String(byte).padStart(3, "0")}`;
  }).join("");
}

function absolute(name: string): string {
  return escape(encoder.encode(name.replace(/\.$/, "")), /[\w.*-]/) + ".";
}

function quotedStrings(value: string): string {
  const bytes = encoder.encode(value);
  const strings: string[] = [];
  for (let start = 0; start < bytes.length; start += MAX_STRING_BYTES) {
    strings.push(`"${escape(bytes.subarray(start, start + MAX_STRING_BYTES), /(?!["\\])[ -~]/)}"`);
  }
  return strings.join(" ");
}

function dataOf({ type, value, priority = 10 }: DnsRecord): string {
  if (type === "TXT") return quotedStrings(value);
  if (type === "A" || type === "AAAA") return escape(encoder.encode(value), /[\w.:]/);
  return type === "MX" ? `${priority} ${absolute(value)}` : absolute(value);
}

/** The records as zone-file lines with absolute names, for a DNS host to import. */
export function zoneFile(records: DnsRecord[]): string {
  return records.map((record) =>
    `${absolute(record.name)} ${TTL_SECONDS} IN ${escape(encoder.encode(record.type), /\w/)} ${dataOf(record)}\n`
  ).join("");
}
