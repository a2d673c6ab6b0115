// The file in which a domain describes its mail servers, as Thunderbird reads it.
import type { Endpoint } from "../../config/endpoint.ts";
import { all, find, type Node } from "../../files/office/xml.ts";
import { XmlReader } from "../../files/office/xml_reader.ts";
import { breaksHeader } from "../../support/address.ts";
import { readCapped } from "../../support/capped_body.ts";
import { domainOf } from "../../support/hostname.ts";
import { type Found, LOOK_UP_MS, serverAt } from "./found.ts";

const MAX_BYTES = 256 * 1024;
const MAX_REDIRECTS = 3;

/** Redirects are followed by hand, since one step in the clear would let anyone on the way name the servers. */
async function download(url: URL, signal: AbortSignal, redirects: number = 0): Promise<Uint8Array | undefined> {
  if (url.protocol !== "https:" || redirects > MAX_REDIRECTS) return undefined;
  const response = await fetch(url, { redirect: "manual", signal });
  if (response.ok) return await readCapped(response, MAX_BYTES);
  await response.body?.cancel();
  const location = response.headers.get("location");
  return location ? await download(new URL(location, url), signal, redirects + 1) : undefined;
}

function textOf(server: Node, name: string, address: string): string {
  const parts = { ADDRESS: address, LOCALPART: address.slice(0, address.lastIndexOf("@")), DOMAIN: domainOf(address) };
  const text = find(server, name)?.text.trim() ?? "";
  return text.replace(/%EMAIL(ADDRESS|LOCALPART|DOMAIN)%/g, (_, part: keyof typeof parts) => parts[part]);
}

/** The first server of a protocol that is encrypted. */
function firstUsable(
  servers: Node[],
  protocol: "imap" | "smtp",
  address: string,
): { server: Endpoint; login: string } | undefined {
  for (const node of servers.filter(({ attributes }) => attributes.type === protocol)) {
    const [host = "", port, security = "", login = ""] = ["hostname", "port", "socketType", "username"].map((name) =>
      textOf(node, name, address)
    );
    const server = /^(?:SSL|STARTTLS)$/i.test(security) &&
      serverAt(protocol, host, Number(port), /^SSL$/i.test(security));
    if (server && !breaksHeader(login)) return { server, login };
  }
  return undefined;
}

async function read(url: string, address: string): Promise<Found | undefined> {
  const bytes = await download(new URL(url), AbortSignal.timeout(LOOK_UP_MS));
  const provider = find(bytes && new XmlReader().parse([bytes]), "emailProvider");
  const imap = firstUsable(all(provider, "incomingServer"), "imap", address);
  const smtp = firstUsable(all(provider, "outgoingServer"), "smtp", address);
  return imap &&
    {
      source: url,
      imap: imap.server,
      smtp: smtp?.server,
      login: imap.login === address ? undefined : imap.login || undefined,
    };
}

/** The servers in the domain's own file. The address is sent to nobody. */
export async function byAutoconfig(address: string): Promise<Found | undefined> {
  const domain = domainOf(address);
  const urls = [
    `https://autoconfig.${domain}/mail/config-v1.1.xml`,
    `https://${domain}/.well-known/autoconfig/mail/config-v1.1.xml`,
  ];
  // Most domains have no such file, and answer with anything at all.
  return (await Promise.all(urls.map((url) => read(url, address).catch(() => undefined)))).find(Boolean);
}
