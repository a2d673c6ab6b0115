import { z } from "zod";
import { attempt, ToolError } from "../../support/errors.ts";
import { defineTool, type ToolContext } from "../define_tool.ts";
import { warnBeforePublishing } from "./cautions.ts";
import { lookUpDomain } from "./lookup.ts";
import { domain, domainReference, records } from "./schemas.ts";
import { zoneFile } from "./zone_file.ts";

async function applyUrlFor(id: string, { domains, warn }: ToolContext): Promise<string | undefined> {
  const url = await attempt(domains.applyUrl(id));
  if (!(url instanceof ToolError)) return url;
  warn(`No automatic setup is available (${url.message}). The user must add the records by hand.`);
  return undefined;
}

export const getDnsRecords = defineTool({
  name: "get_dns_records",
  title: "Get DNS records",
  toolset: "domains",
  needs: "domains",
  hints: { readOnly: true, destructive: false, idempotent: true, openWorld: false },
  description: "Gives the DNS records that a domain from add_domain needs, with absolute names and their last known " +
    "status. It neither changes nor checks DNS: the user publishes them, then you call verify_domain.",
  input: z.strictObject({
    domain: domainReference,
    format: z.enum(["records", "zone"]).default("records").describe("zone adds lines that a DNS host can import."),
    autoSetup: z.boolean().optional()
      .describe("Also try for applyUrl, a link at which the user lets their DNS host add the records. Slow."),
  }),
  output: z.object({ domain, records, zone: z.string().optional(), applyUrl: z.string().optional() }),
  async run({ domain, format, autoSetup }, context) {
    const setup = await lookUpDomain(domain, context.domains);
    await warnBeforePublishing(setup, context);
    return {
      ...setup,
      zone: format === "zone" ? zoneFile(setup.records) : undefined,
      applyUrl: autoSetup ? await applyUrlFor(setup.domain.id, context) : undefined,
    };
  },
});
