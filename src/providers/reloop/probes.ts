import type { Services } from "../../backend/mod.ts";
import type { Finding } from "../../backend/provider.ts";
import { attempt, hasCode, ToolError } from "../../support/errors.ts";
import { CHECK_BASE_URL } from "./wire.ts";

const FIRST = { page: 1, limit: 1 };

/** One read for each toolset. Sending has no read of its own, so what it depends on is checked. */
const PROBES: Record<string, (services: Services) => Promise<{ text: string; verdict?: "warn" }>> = {
  contacts: async ({ contacts }) => ({ text: `contacts: ${(await contacts.list(FIRST)).pagination.total}` }),
  send: async ({ domains }) => {
    const page = await domains.list({ page: 1, limit: 100 });
    const ready = page.domains.find(({ status, sending }) => status === "active" && sending);
    if (ready) return { text: `can send from ${ready.domain}; no mail was sent to try it` };
    return { text: "No verified domain to send from. Use add_domain and verify_domain.", verdict: "warn" };
  },
  domains: async ({ domains }) => ({ text: `domains: ${(await domains.list(FIRST)).pagination.total}` }),
  inbox: async ({ mailboxes }) => ({ text: `mailboxes: ${(await mailboxes.list()).length}` }),
};

function failed(subject: string, { details }: ToolError): Finding {
  return { verdict: "FAIL", subject, text: `${details.message.replace(/\.$/, "")}. Fix: ${details.fix}` };
}

/** What one read for each toolset shows of the instance and the key. */
export async function probe(services: Services, toolsets: readonly string[], instance: string): Promise<Finding[]> {
  const results = await Promise.all(toolsets.map((toolset) => attempt(PROBES[toolset]!(services))));
  if (results.every((result) => hasCode(result, "network_error", "timeout", "malformed_response"))) {
    return [failed("reachability", results[0] as ToolError)];
  }
  // Each of these reads is a list, which Reloop never answers with a 404.
  if (results.every((result) => hasCode(result, "not_found", "validation_error"))) {
    const { message } = (results[0] as ToolError).details;
    const text = `${instance} answers, but not as Reloop does (${message}). Fix: ${CHECK_BASE_URL}`;
    return [{ verdict: "FAIL", subject: "reachability", text }];
  }
  const findings: Finding[] = [{ verdict: "ok", subject: "reachability", text: `${instance} answers` }];
  if (results.every((result) => hasCode(result, "unauthorized"))) {
    return [...findings, failed("key", results[0] as ToolError)];
  }
  if (results.some((result) => !(result instanceof ToolError))) {
    findings.push({ verdict: "ok", subject: "key", text: "accepted" });
  }
  for (const [index, result] of results.entries()) {
    const subject = toolsets[index]!;
    findings.push(result instanceof ToolError ? failed(subject, result) : { verdict: "ok", subject, ...result });
  }
  return findings;
}
