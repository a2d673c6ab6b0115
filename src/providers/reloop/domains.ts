import type { Domain, DomainFeatures, Domains, DomainSetup } from "../../backend/domains.ts";
import type { PageQuery, Pagination } from "../../backend/paging.ts";
import { readDomain, readDomainSetup } from "./domain_wire.ts";
import { allItems } from "./pages.ts";
import type { Requester } from "./request.ts";
import { envelope, isWire, malformed, path, text } from "./wire.ts";

const LIST = "/api/domain/v1/list";
const ON = { 404: { fix: "list_domains shows the domains that exist." } };

/** Reloop's domain service. */
export class ReloopDomains implements Domains {
  constructor(private readonly request: Requester) {}

  list(query: PageQuery & { search?: string }): Promise<{ domains: Domain[]; pagination: Pagination }> {
    return this.request({
      path: LIST,
      query: { page: query.page, limit: query.limit, q: query.search },
      read: (body) => {
        const { items, pagination } = envelope(body, "domains", query);
        return { domains: items.map(readDomain), pagination };
      },
    });
  }

  async find(name: string): Promise<Domain | undefined> {
    for await (const item of allItems(this.request, LIST, "domains", { q: name })) {
      if (text(item.domain)?.toLowerCase() === name) return readDomain(item);
    }
    return undefined;
  }

  get(id: string): Promise<DomainSetup> {
    return this.request({ path: path`/api/domain/v1/${id}`, on: ON, read: readDomainSetup });
  }

  create(name: string, { sending, receiving, tracking }: DomainFeatures): Promise<DomainSetup> {
    return this.request({
      method: "POST",
      path: "/api/domain/v1/create",
      // Tracking is on unless both flags say otherwise, and its missing CNAME would then block sending.
      body: {
        domain: name,
        sending_email: sending,
        receiving_email: receiving,
        click_tracking: tracking,
        open_tracking: tracking,
      },
      howToCheck: "look for it with list_domains. Adding it again does no harm.",
      read: readDomainSetup,
    });
  }

  async startVerification(id: string): Promise<void> {
    await this.request({
      method: "POST",
      path: path`/api/domain/v1/verify/${id}`,
      howToCheck: "see the status with get_dns_records.",
      on: ON,
      read: (body) => isWire(body) || malformed("a verification status"),
    });
  }

  applyUrl(id: string): Promise<string> {
    return this.request({
      path: path`/api/domain/v1/domain-connect/apply-url/${id}`,
      read: (body) => {
        const url = isWire(body) ? text(body.applyUrl) : undefined;
        return url && /^https?:\/\/\S+$/.test(url) ? url : malformed("a link");
      },
    });
  }
}
