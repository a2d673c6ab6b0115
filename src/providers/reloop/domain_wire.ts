import type { DnsRecord, Domain, DomainSetup } from "../../backend/domains.ts";
import { count, entity, objects, text, type Wire } from "./wire.ts";

/** A domain, without its records. */
export function readDomain(body: unknown): Domain {
  const wire = entity(body, "a domain", "domain");
  const block = wire.sendingBlockedAt ? text(wire.sendingBlockedMessage) ?? "no reason given" : undefined;
  return {
    id: wire.id,
    domain: wire.domain.toLowerCase(),
    status: text(wire.status) ?? "pending",
    sending: wire.isSendingEmailEnabled !== false,
    receiving: wire.isReceivingEmailEnabled !== false,
    tracking: wire.isClickTrackingEnabled === true || wire.isOpenTrackingEnabled === true,
    problem: block ? `Sending is blocked: ${block}` : text(wire.verificationFailedReason),
    dailyCap: count(wire.dailyCap),
  };
}

/** Reloop names records relative to the domain's last two labels, even where those are a suffix such as `co.uk`. */
function absoluteName(relative: string, domain: string): string {
  const name = relative.toLowerCase().replace(/\.$/, "");
  if (name === domain || name.endsWith(`.${domain}`)) return name;
  const zone = domain.split(".").slice(-2).join(".");
  return name === "@" ? zone : `${name}.${zone}`;
}

function isNeeded({ kind, purpose }: DnsRecord, domain: Domain, hasRelay: boolean): boolean {
  if (kind === "OWNERSHIP") return true;
  if (kind === "DKIM") return !hasRelay;
  if (kind === "SPF" || kind === "DMARC") return domain.sending && !hasRelay;
  return purpose === "sending" || purpose === "receiving" || purpose === "tracking" ? domain[purpose] : true;
}

/** Copies named fields only: the row can hold the DKIM private key. */
function readRecord(wire: Wire, domain: string): DnsRecord[] {
  const type = text(wire.recordType);
  const value = text(wire.value);
  if (!type || !value || wire.deletedAt) return [];
  return [{
    name: absoluteName(text(wire.name) ?? "@", domain),
    type,
    value,
    priority: count(wire.priority),
    purpose: text(wire.purpose),
    kind: text(wire.recordTypeName),
    status: text(wire.status) ?? "pending",
  }];
}

/** A domain and the records that its features need. */
export function readDomainSetup(body: unknown): DomainSetup {
  const domain = readDomain(body);
  const { dnsRecords, smtpProviderId } = body as Wire;
  const records = objects(dnsRecords).flatMap((record) => readRecord(record, domain.domain));
  return { domain, records: records.filter((record) => isNeeded(record, domain, Boolean(smtpProviderId))) };
}
