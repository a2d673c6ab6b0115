import { redactKeys } from "../support/redaction.ts";
import type { Services } from "../backend/mod.ts";
import { type Config, TOOLSETS } from "../config/config.ts";
import { attempt, hasCode, ToolError } from "../support/errors.ts";
import { createLogger } from "../support/logger.ts";
import { createReloop } from "../providers/reloop/mod.ts";
import { acceptsAnyHost } from "../server/http_guards.ts";
import { SettingError } from "../config/parsers.ts";
import type { Flags } from "./arguments.ts";
import { loadApiKey, loadConfig } from "./environment.ts";
import { missingGrant, needsOf, wideGrant } from "./grants.ts";
import { plainTextWarning } from "./serve.ts";
import { printable } from "./terminal.ts";

type Report = (verdict: "ok" | "warn" | "FAIL", subject: string, finding: string) => void;

const FIRST = { page: 1, limit: 1 };

/** One read for each toolset. Sending has no read of its own, so what it depends on is checked. */
const PROBES: Record<string, (services: Services) => Promise<{ found: string; isReady?: false }>> = {
  contacts: async ({ contacts }) => ({ found: `contacts: ${(await contacts.list(FIRST)).pagination.total}` }),
  send: async ({ domains }) => {
    const ready = (await domains.list({ page: 1, limit: 100 })).domains.find(({ status, sending }) =>
      status === "active" && sending
    );
    if (ready) return { found: `can send from ${ready.domain}; no mail was sent to try it` };
    return { found: "No verified domain to send from. Use add_domain and verify_domain.", isReady: false };
  },
  domains: async ({ domains }) => ({ found: `domains: ${(await domains.list(FIRST)).pagination.total}` }),
  inbox: async ({ mailboxes }) => ({ found: `mailboxes: ${(await mailboxes.list()).length}` }),
};

function settled<T>(subject: string, report: Report, load: () => T): T | undefined {
  try {
    return load();
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
    report("FAIL", subject, error.message);
    return undefined;
  }
}

async function checkServices(config: Config, flags: Flags, report: Report): Promise<void> {
  const logger = createLogger({ level: "warn" });
  const sandbox = flags.sandbox ? await import("./sandbox.ts") : undefined;
  const apiKey = sandbox?.SANDBOX_KEY ?? settled("key", report, () => loadApiKey(config, flags));
  if (!apiKey) return;
  const upstream = { ...config, logger, fetch: (await sandbox?.sandboxOptions(flags, logger))?.fetch ?? fetch };
  const services = createReloop(upstream, false)({ apiKey, signal: new AbortController().signal, warn: () => {} });
  const toolsets = config.toolsets ?? TOOLSETS;
  const results = await Promise.all(toolsets.map((toolset) => attempt(PROBES[toolset]!(services))));
  const fail = (subject: string, { details }: ToolError): void =>
    report("FAIL", subject, `${details.message.replace(/\.$/, "")}. Fix: ${details.fix}`);

  if (results.every((result) => hasCode(result, "network_error", "timeout", "malformed_response"))) {
    return fail("reachability", results[0] as ToolError);
  }
  report("ok", "reachability", sandbox ? "the sandbox answers" : `${config.baseUrl} answers`);
  if (results.every((result) => hasCode(result, "unauthorized"))) return fail("key", results[0] as ToolError);
  if (results.some((result) => !(result instanceof ToolError))) report("ok", "key", "accepted");
  for (const [index, result] of results.entries()) {
    if (result instanceof ToolError) fail(toolsets[index]!, result);
    else report(result.isReady === false ? "warn" : "ok", toolsets[index]!, result.found);
  }
}

/** Checks an installation with read-only calls, and prints a line a finding. Gives whether nothing failed. */
export async function doctor(flags: Flags): Promise<boolean> {
  let isHealthy = true;
  const report: Report = (verdict, subject, finding) => {
    if (verdict === "FAIL") isHealthy = false;
    console.log(printable(redactKeys(`${verdict.padEnd(4)}  ${subject.padEnd(12)}  ${finding}`)));
  };
  const config = settled("settings", report, () => loadConfig(flags));
  if (!config) return false;
  report(
    "ok",
    "settings",
    `${config.transport}, confirm ${config.confirm}, mail to ${config.allowedRecipients?.join(", ") ?? "anyone"}`,
  );
  const plainText = plainTextWarning(config);
  if (plainText) report("warn", "settings", plainText);
  if (config.transport === "http" && acceptsAnyHost(config)) {
    report("warn", "settings", "Host is not checked. Set MCP_ALLOWED_HOSTS.");
  }

  const needs = needsOf(config, flags);
  const missing = missingGrant(needs);
  const wide = wideGrant(needs, config.baseUrl);
  report(missing ? "FAIL" : wide ? "warn" : "ok", "grants", missing ?? wide ?? "as narrow as can be seen from inside");
  if (!missing) await checkServices(config, flags, report);
  return isHealthy;
}
