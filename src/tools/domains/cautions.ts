import type { DomainSetup } from "../../backend/domains.ts";
import type { ToolContext } from "../define_tool.ts";

/** Warns where verifying would take the name from someone else. */
export function warnIfContested({ domain, records }: DomainSetup, { warn }: ToolContext): void {
  if (domain.status === "active" || !records.some(({ kind }) => kind === "OWNERSHIP")) return;
  warn(
    `Another organization holds ${domain.domain}. Publishing the ownership record and verifying takes the name from ` +
      "it and disables its mailboxes there. Confirm with the user first.",
  );
}

/** Warns of what publishing these records could break. Postern cannot look, since it makes no DNS queries. */
export async function warnBeforePublishing(setup: DomainSetup, context: ToolContext): Promise<void> {
  const name = setup.domain.domain;
  const { getDomain } = await import("tldts");
  if (getDomain(name, { allowPrivateDomains: true }) === name) {
    context.warn(
      `${name} is an apex domain. These records take over any mail it already has: the MX redirects incoming mail, ` +
        `and SPF and DMARC get other senders rejected. If it has mail today, use a subdomain such as mail.${name}.`,
    );
  }
  warnIfContested(setup, context);
}
