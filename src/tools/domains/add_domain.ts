import { z } from "zod";
import type { DomainFeatures, Domains, DomainSetup } from "../../backend/domains.ts";
import { attempt, hasCode, ToolError } from "../../support/errors.ts";
import { defineTool } from "../define_tool.ts";
import { reference } from "../fields.ts";
import { warnBeforePublishing } from "./cautions.ts";
import { domainNameIn } from "./lookup.ts";
import { domain, records } from "./schemas.ts";

async function findOrCreate(
  name: string,
  features: DomainFeatures,
  domains: Domains,
): Promise<DomainSetup & { created: boolean }> {
  const existing = await domains.find(name);
  if (existing) return { ...await domains.get(existing.id), created: false };
  const created = await attempt(domains.create(name, features));
  if (!(created instanceof ToolError)) return { ...created, created: true };
  const addedMeanwhile = hasCode(created, "conflict") && await domains.find(name);
  if (!addedMeanwhile) throw created;
  return { ...await domains.get(addedMeanwhile.id), created: false };
}

export const addDomain = defineTool({
  name: "add_domain",
  title: "Add a domain",
  toolset: "domains",
  needs: "domains",
  hints: { readOnly: false, destructive: false, idempotent: true, openWorld: false },
  description: "Adds a mail domain and returns the DNS records that the user must publish; then call verify_domain. " +
    "Prefer a subdomain such as mail.example.com, since the records take over a name's existing mail. A domain that " +
    "exists is returned unchanged.",
  input: z.strictObject({
    domain: reference.describe("The domain's name."),
    sending: z.boolean().optional().describe("On by default."),
    receiving: z.boolean().optional().describe("On by default. Mailboxes need both."),
    tracking: z.boolean().optional().describe("Track opens and clicks. Off by default."),
  }),
  output: z.object({ domain, records, created: z.boolean() }),
  async run({ domain: typed, ...wanted }, context) {
    const name = domainNameIn(typed);
    if (typed.toLowerCase().includes(`www.${name}`)) context.warn(`A www name cannot hold mail, so this is ${name}.`);
    const features = { sending: true, receiving: true, tracking: false, ...wanted };
    const result = await findOrCreate(name, features, context.domains);
    for (const [feature, isWanted] of Object.entries(wanted)) {
      if (result.created || result.domain[feature as keyof DomainFeatures] === isWanted) continue;
      context.warn(
        `The domain exists with ${feature} ${isWanted ? "off" : "on"}. Change that in the mail service's dashboard.`,
      );
    }
    await warnBeforePublishing(result, context);
    return result;
  },
});
