import type { Endpoint } from "../../config/endpoint.ts";
import { MICROSOFT_IMAP } from "../../config/sign_in.ts";
import { type Found, LOOK_UP_MS, serverAt } from "./found.ts";

/** The IMAP host of the provider that receives a domain's mail. `$1` is Zoho's region. */
const BY_EXCHANGE: [RegExp, string][] = [
  [/^.+\.(?:google|googlemail)\.com$/, "imap.gmail.com"],
  [/^.+\.(?:protection\.outlook\.com|mx\.microsoft)$/, MICROSOFT_IMAP.host],
  [/^.+\.messagingengine\.com$/, "imap.fastmail.com"],
  [/^.+\.icloud\.com$/, "imap.mail.me.com"],
  [/^.+\.zoho\.(com|eu|in|jp|com\.au)$/, "imappro.zoho.$1"],
  [/^.+\.yandex\.(?:net|ru)$/, "imap.yandex.com"],
];

/** The final dot keeps the system from trying the name under its search domains. */
function whole(name: string): string {
  return `${name}.`;
}

/** The provider behind the domain's first mail exchanger. A backup's says nothing of where the mailbox is. */
export async function byMx(domain: string): Promise<Found | undefined> {
  const records = await Deno.resolveDns(whole(domain), "MX", { signal: AbortSignal.timeout(LOOK_UP_MS) }).catch(
    () => [],
  );
  const exchange =
    records.sort((one, other) => one.preference - other.preference)[0]?.exchange.toLowerCase().replace(/\.$/, "") ?? "";
  const [pattern, host] = BY_EXCHANGE.find(([pattern]) => pattern.test(exchange)) ?? [];
  const imap = pattern && serverAt("imap", exchange.replace(pattern, host!), 993, true);
  return imap && { source: `its MX record, ${exchange}`, imap };
}

async function service(name: string, protocol: "imap" | "smtp", isTls: boolean): Promise<Endpoint | undefined> {
  const records = await Deno.resolveDns(whole(name), "SRV", { signal: AbortSignal.timeout(LOOK_UP_MS) }).catch(
    () => [],
  );
  records.sort((one, other) => one.priority - other.priority || other.weight - one.weight);
  // A target of "." says that the service is not offered, and is no host.
  return records.map(({ target, port }) => serverAt(protocol, target, port, isTls)).find(Boolean);
}

/** The servers in the records of RFC 6186 and RFC 8314, with TLS from the start where there is a choice. */
export async function bySrv(domain: string): Promise<Found | undefined> {
  const [imaps, imap, submissions, submission] = await Promise.all([
    service(`_imaps._tcp.${domain}`, "imap", true),
    service(`_imap._tcp.${domain}`, "imap", false),
    service(`_submissions._tcp.${domain}`, "smtp", true),
    service(`_submission._tcp.${domain}`, "smtp", false),
  ]);
  const reading = imaps ?? imap;
  return reading && { source: "its SRV records", imap: reading, smtp: submissions ?? submission };
}
