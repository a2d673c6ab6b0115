import { z } from "zod";
import { defineTool } from "../define_tool.ts";
import { waitSeconds } from "../fields.ts";
import { poll } from "../poll.ts";
import { warnIfContested } from "./cautions.ts";
import { lookUpDomain } from "./lookup.ts";
import { domain, domainReference, records } from "./schemas.ts";

export const verifyDomain = defineTool({
  name: "verify_domain",
  title: "Verify a domain",
  toolset: "domains",
  needs: "domains",
  hints: { readOnly: false, destructive: false, idempotent: true, openWorld: false },
  description: "Checks a domain's DNS, once the user has published its records. missing lists the records " +
    "not seen yet: tell the user, and call again later, as DNS changes can take an hour. An active domain is left alone.",
  input: z.strictObject({
    domain: domainReference,
    waitSeconds: waitSeconds.describe("Keep looking this long for it to pass. 30 is a good choice."),
  }),
  output: z.object({ domain, verified: z.boolean(), missing: records }),
  async run({ domain: reference, waitSeconds }, context) {
    const startedAt = Date.now();
    const { domains, warn } = context;
    let setup = await lookUpDomain(reference, domains);
    const { id, status } = setup.domain;
    warnIfContested(setup, context);
    // Verifying would put an active domain back to "verifying", and DNS is not what holds a suspended one.
    if (status !== "active" && status !== "suspended") {
      await domains.startVerification(id);
      setup = await poll({
        startedAt,
        seconds: waitSeconds,
        message: "Waiting for the DNS records to be seen",
        look: () => domains.get(id),
        isDone: ({ domain }) => ["active", "failed", "suspended"].includes(domain.status),
      }, context);
    }
    if (setup.domain.status === "suspended") {
      warn("The mail service has suspended this domain. No DNS change will lift that.");
    }
    if (setup.domain.problem) warn(setup.domain.problem);
    const verified = setup.domain.status === "active";
    const missing = verified ? [] : setup.records.filter((record) => record.status !== "active");
    return { domain: setup.domain, verified, missing };
  },
});
