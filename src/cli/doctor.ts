import type { Finding } from "../backend/provider.ts";
import type { Config } from "../config/config.ts";
import { SettingError } from "../config/parsers.ts";
import { createProvider } from "../providers/mod.ts";
import { acceptsAnyHost } from "../server/http_guards.ts";
import { createLogger } from "../support/logger.ts";
import { redactKeys } from "../support/redaction.ts";
import type { Flags } from "./arguments.ts";
import { loadCaller, loadConfig } from "./environment.ts";
import { missingGrant, needsOf, wideGrant } from "./grants.ts";
import { printable } from "./terminal.ts";

type Report = (verdict: Finding["verdict"], subject: string, text: string) => void;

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
  const caller = settled("key", report, () => loadCaller(config, flags));
  if (!caller) return;
  const provider = createProvider({ config, logger, ...await sandbox?.sandboxOptions(flags, logger) });
  for await (const { verdict, subject, text } of provider.probe(caller)) report(verdict, subject, text);
  await provider.close();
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
  for (const caution of createProvider({ config }).cautions) report("warn", "settings", caution);
  if (config.transport === "http" && acceptsAnyHost(config)) {
    report("warn", "settings", "Host is not checked. Set MCP_ALLOWED_HOSTS.");
  }

  const needs = needsOf(config, flags);
  const missing = missingGrant(needs);
  const wide = wideGrant(needs);
  report(missing ? "FAIL" : wide ? "warn" : "ok", "grants", missing ?? wide ?? "as narrow as can be seen from inside");
  if (!missing) await checkServices(config, flags, report);
  return isHealthy;
}
