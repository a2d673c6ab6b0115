import type { PageQuery, Pagination } from "./paging.ts";

/** What a domain is used for. */
export interface DomainFeatures {
  /** Mail can be sent from it. */
  sending: boolean;
  /** Mail to it is received. */
  receiving: boolean;
  /** Opens or clicks are tracked. */
  tracking: boolean;
}

/** A mail domain. */
export interface Domain extends DomainFeatures {
  /** The domain's id. */
  id: string;
  /** Its name. */
  domain: string;
  /** `pending`, `verifying`, `active`, `failed` or `suspended`. */
  status: string;
  /** Why verification failed or sending is blocked. */
  problem?: string;
  /** How many recipients a day a new domain may mail. */
  dailyCap?: number;
}

/** A DNS record that a domain needs. */
export interface DnsRecord {
  /** The absolute name, without a final dot. */
  name: string;
  /** `TXT`, `MX` or `CNAME`. */
  type: string;
  /** The content. */
  value: string;
  /** For MX records. */
  priority?: number;
  /** `sending`, `receiving` or `tracking`. */
  purpose?: string;
  /** Such as `DKIM`, `SPF` or `OWNERSHIP`. */
  kind?: string;
  /** `active` once the record has been seen in DNS. */
  status: string;
}

/** A domain and the records that it needs. */
export interface DomainSetup {
  /** The domain. */
  domain: Domain;
  /** Only the records that its features need. */
  records: DnsRecord[];
}

/** The caller's domains. Names are lower-case ASCII. */
export interface Domains {
  /** One page of domains. */
  list(query: PageQuery & { search?: string }): Promise<{ domains: Domain[]; pagination: Pagination }>;
  /** The domain with exactly this name, if there is one. */
  find(name: string): Promise<Domain | undefined>;
  /** The domain with this id, and its records. */
  get(id: string): Promise<DomainSetup>;
  /** Adds a domain. */
  create(name: string, features: DomainFeatures): Promise<DomainSetup>;
  /** Starts a DNS check. Follow it with `get`. */
  startVerification(id: string): Promise<void>;
  /** A link at which a person lets their DNS host set the records. Fails where the host has none. */
  applyUrl(id: string): Promise<string>;
}
