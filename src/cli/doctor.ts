import type { Finding } from "../backend/provider.ts";
import { SettingError } from "../config/parsers.ts";
import { describePolicy } from "../outbound/policy.ts";
import { createProvider } from "../providers/mod.ts";
import { acceptsAnyHost } from "../server/http/guards/host.ts";
import { localSecretOf, requireHttpSettings } from "../server/mcp/callers.ts";
import { DatabaseStore } from "../store/database_store.ts";
import { ToolError } from "../support/errors.ts";
import { createLogger } from "../support/logger.ts";
import { redactKeys } from "../support/redaction.ts";
import type { Flags } from "./arguments.ts";
import { cautionsAbout } from "./cautions.ts";
import { loadCaller, type Loaded, loadSettings, readVariables } from "./environment.ts";
import { missingGrant, wideGrant } from "./grants.ts";
import { launcherCommand } from "./launched.ts";
import { misspeltSettings } from "./misspellings.ts";
import { lacksState, NO_STATE } from "./state_folder.ts";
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

async function checkAttachDir(path: string, report: Report): Promise<void> {
  const isFolder = await Deno.stat(path).then(({ isDirectory }) => isDirectory, () => false);
  if (isFolder) report("ok", "attachments", `files under ${path} may be attached`);
  else report("FAIL", "attachments", `POSTERN_ATTACH_DIR is not a folder: ${path}`);
}

function checkState({ config, env, needs }: Loaded, report: Report): void {
  const folder = env.POSTERN_STATE_DIR;
  if (!folder) return;
  try {
    new DatabaseStore(folder).check();
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return report("FAIL", "state", `${error.message} No mail can be sent until that is mended.`);
  }
  // The folder was supplied here, which says nothing of the configuration that a client starts Postern with.
  const mayDiffer = needs.variables.length > 0 && config.transport === "stdio" && !launcherCommand();
  report(
    "ok",
    "state",
    `kept in ${folder}${mayDiffer ? ". If a client's configuration has no POSTERN_STATE_DIR, run setup again" : ""}`,
  );
}

async function checkServices(loaded: Loaded, flags: Flags, report: Report): Promise<void> {
  const { config } = loaded;
  const logger = createLogger({ level: "warn" });
  const sandbox = flags.sandbox ? await import("./sandbox.ts") : undefined;
  const provider = createProvider({ config, logger, ...await sandbox?.sandboxOptions(flags, logger) });
  if (config.transport === "http") settled("settings", report, () => requireHttpSettings(config));
  const caller = settled(localSecretOf(config).name, report, () => loadCaller(loaded, flags));
  if (!caller) return;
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
  const loaded = settled(
    "settings",
    report,
    () => loadSettings(flags, readVariables(flags, "to run", "all, if none is named")),
  );
  if (!loaded) return false;
  const { config, needs } = loaded;
  const misspelt = misspeltSettings();
  for (const sentence of misspelt) report("FAIL", "settings", sentence);
  if (misspelt.length === 0) report("ok", "settings", `serves over ${config.transport}`);
  report("ok", "policy", describePolicy(config));
  if (lacksState(config, flags)) report("warn", "state", NO_STATE);
  for (const caution of cautionsAbout(config, flags)) report("warn", "settings", caution);
  if (config.transport === "http" && acceptsAnyHost(config)) {
    report("warn", "settings", "Host is not checked. Set MCP_ALLOWED_HOSTS.");
  }

  const missing = missingGrant(needs);
  const wide = wideGrant(needs);
  report(missing ? "FAIL" : wide ? "warn" : "ok", "grants", missing ?? wide ?? "as narrow as can be seen from inside");
  if (missing) return false;
  if (config.attachDir && config.transport === "stdio") await checkAttachDir(config.attachDir, report);
  checkState(loaded, report);
  await checkServices(loaded, flags, report);
  return isHealthy;
}
