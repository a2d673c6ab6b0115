import type { Domains, DomainSetup } from "../../backend/domains.ts";
import { invalid, quote, ToolError } from "../../support/errors.ts";
import { asciiDomain } from "../../support/hostname.ts";

/** The domain in what a person typed or pasted: any case, a final dot, non-ASCII, a URL or an address. */
export function domainNameIn(typed: string): string {
  const bare = typed.trim().replace(/^[<"']|[>"']$/g, "");
  const host = URL.parse(bare.includes("://") ? bare : `http://${bare}`)?.hostname;
  const name = host && !/\s/.test(bare) ? asciiDomain(host) : undefined;
  if (!name) throw invalid(`${quote(typed)} is not a domain name.`, "Give one name, such as mail.example.com.");
  // A web site's prefix, which is never taken as a mail domain.
  return name.replace(/^www\.(?=.+\.)/, "");
}

/** Ids have no dot, in any of the spellings that domain names allow. */
function isId(reference: string): boolean {
  return !/[.。．｡]/.test(reference);
}

/** The error for a name that is not one of the organization's domains. */
export function unknownDomain(name: string): ToolError {
  const fix = "Add it with add_domain, or see list_domains.";
  return new ToolError({ code: "not_found", message: `${name} is not one of the organization's domains.`, fix });
}

/** The domain that a name or id stands for, with its records. */
export async function lookUpDomain(reference: string, domains: Domains): Promise<DomainSetup> {
  if (isId(reference)) return domains.get(reference);
  const name = domainNameIn(reference);
  const found = await domains.find(name);
  if (!found) throw unknownDomain(name);
  // The list's own records can include deleted ones.
  return domains.get(found.id);
}

/** The name that a name or id stands for. */
export async function nameOfDomain(reference: string, domains: Domains): Promise<string> {
  return isId(reference) ? (await domains.get(reference)).domain.domain : domainNameIn(reference);
}
