import { z } from "zod";
import type { Organization } from "../organization.ts";
import { type DomainRow, newRow, type RecordRow } from "../rows.ts";
import { byId, type Exchange, like, paged, refuse, type Routes, valid } from "../wire.ts";

/** The pretend DNS shows every record but DKIM at the first check, and that one too after this long. */
const PROPAGATION_MS = 1000;
/** As long as a 2048-bit key in base64. */
const KEY_LENGTH = 392;

const newDomain = z.object({
  domain: z.string().min(4).max(255).regex(/^(?:[a-z0-9-]+\.)+[a-z]{2,}$/i),
  sending_email: z.boolean().default(true),
  receiving_email: z.boolean().default(true),
  click_tracking: z.boolean().default(true),
  open_tracking: z.boolean().default(true),
});

function recordsFor(domain: string, isContested: boolean): RecordRow[] {
  const below = domain.split(".").slice(0, -2);
  const key = btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(KEY_LENGTH * 3 / 4))));
  const record = (
    recordTypeName: string,
    recordType: string,
    purpose: string,
    label: string,
    value: string,
  ): RecordRow => {
    const name = [label, ...below].filter(Boolean).join(".") || "@";
    const priority = recordType === "MX" ? 10 : null;
    return { ...newRow("dns"), recordTypeName, recordType, purpose, name, value, priority, status: "pending" };
  };
  const proof = `reloop-verification=${crypto.randomUUID().replaceAll("-", "")}`;
  return [
    record("DKIM", "TXT", "sending", "reloop._domainkey", `v=DKIM1; k=rsa; p=${key}`),
    record("SPF", "TXT", "sending", "", "v=spf1 include:reloop.sh -all"),
    record("DMARC", "TXT", "sending", "_dmarc", "v=DMARC1; p=reject;"),
    record("MX", "MX", "receiving", "", "inbound.reloop.sh"),
    record("CNAME", "CNAME", "tracking", "link", "link.reloop.sh"),
    ...isContested ? [record("OWNERSHIP", "TXT", "sending", "_reloop-verification", proof)] : [],
  ];
}

/** Stores a domain with its records, all pending. */
export function addDomain(org: Organization, body: unknown, isContested: boolean = false): DomainRow {
  const input = valid(newDomain, body);
  const domain: DomainRow = {
    ...newRow("domain"),
    domain: input.domain,
    status: "pending",
    isSendingEmailEnabled: input.sending_email,
    isReceivingEmailEnabled: input.receiving_email,
    isClickTrackingEnabled: input.click_tracking,
    isOpenTrackingEnabled: input.open_tracking,
    dnsRecords: recordsFor(input.domain, isContested),
  };
  org.domains.push(domain);
  return domain;
}

/** Looks at the pretend DNS and sets the statuses to match. */
export function checkDns(domain: DomainRow, isComplete: boolean): void {
  const isOn: Record<string, boolean> = {
    sending: domain.isSendingEmailEnabled,
    receiving: domain.isReceivingEmailEnabled,
    tracking: domain.isClickTrackingEnabled || domain.isOpenTrackingEnabled,
  };
  for (const record of domain.dnsRecords) {
    if (record.recordTypeName === "DKIM") record.status = isComplete ? "active" : "verifying";
    else if (isOn[record.purpose]) record.status = "active";
  }
  domain.status = isComplete ? "active" : "verifying";
}

/** Stands in for Reloop's background retries. */
export function retryVerifications(org: Organization): void {
  for (const domain of org.domains) {
    if (domain.status === "verifying" && Date.now() - domain.firstCheckedAt! >= PROPAGATION_MS) checkDns(domain, true);
  }
}

function show({ firstCheckedAt: _, ...domain }: DomainRow, extra: object = {}): object {
  const dnsRecords = domain.dnsRecords.map((record) => ({ ...record, domain: domain.domain, ttl: "Auto", ...extra }));
  return { object: "domain", ...domain, verificationFailedReason: null, dnsRecords };
}

function create({ org, body, caps, heldElsewhere = [], isNewer }: Exchange): object {
  const name = valid(newDomain, body).domain;
  if (name.startsWith("www.")) refuse(400, "A www name cannot be used as a mail domain");
  if (org.domains.some(({ domain }) => domain === name)) refuse(409, "Domain already exists");
  if (org.domains.length >= (caps?.domains ?? Infinity)) {
    refuse(402, "Domain limit reached", { why: `The plan allows ${caps?.domains} domains` });
  }
  // Reloop's create reply can carry the DKIM private key.
  return show(addDomain(org, body, isNewer && heldElsewhere.includes(name)), { privateKey: "SANDBOX PRIVATE KEY" });
}

function verify({ org, params, isNewer }: Exchange): object {
  const domain = byId(org.domains, params[0], "Domain");
  checkDns(domain, domain.firstCheckedAt !== undefined);
  domain.firstCheckedAt ??= Date.now();
  return { id: domain.id, status: isNewer ? domain.status : "verifying" };
}

export const domainRoutes: Routes = {
  "POST /api/domain/v1/create": create,
  "GET /api/domain/v1/list": (exchange) => {
    const matches = exchange.org.domains.filter(({ domain }) => like(domain, exchange.query.q ?? ""));
    return { object: "domain", ...paged(exchange, "domains", matches, 10, (domain) => show(domain)) };
  },
  "GET /api/domain/v1/*": ({ org, params }) => show(byId(org.domains, params[0], "Domain")),
  "POST /api/domain/v1/verify/*": verify,
  "GET /api/domain/v1/domain-connect/apply-url/*": ({ org, params, isNewer }) => {
    const { domain } = byId(org.domains, params[0], "Domain");
    if (!isNewer) refuse(400, "The DNS provider does not support Domain Connect");
    return { applyUrl: `https://dns.sandbox.test/apply?domain=${domain}`, provider: { displayName: "Sandbox DNS" } };
  },
};
