import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Provider } from "../backend/provider.ts";
import type { Config } from "../config/config.ts";
import { expected, oneOf, readSetting, SettingError } from "../config/parsers.ts";
import { createProvider } from "../providers/mod.ts";
import { isLoopback } from "../support/hostname.ts";
import { VERSION } from "../support/version.ts";
import type { Flags } from "./arguments.ts";
import { type ClientFormat, CLIENTS, type Launch, type SecretPlace } from "./clients.ts";
import { loadConfig, readVariable } from "./environment.ts";
import { grantFlags, needsOf } from "./grants.ts";
import { misspeltSettings } from "./misspellings.ts";

const HOSTED_SECRET: SecretPlace = { placeholder: "YOUR_KEY", name: "key for that server" };

/** How `deno run` finds the entry point that has this URL, whatever project the client starts it in. */
export function entryArguments(mainUrl: string): string[] {
  return mainUrl.startsWith("file:") ? [fileURLToPath(mainUrl)] : ["--no-config", `jsr:@postern/mcp@${VERSION}/main`];
}

/** The settings in force now, so that a safety setting is not lost on the way into the client. */
function variablesOf(config: Config, provider: Provider | undefined): Record<string, string> {
  const readsMail = config.toolsets?.includes("inbox") ?? true;
  const variables = {
    ...provider && { [provider.secret.variable]: provider.secret.placeholder, ...provider.variables },
    POSTERN_ALLOWED_RECIPIENTS: config.allowedRecipients,
    // An agent that reads strangers' mail can be fooled by it, so it gets the mode that holds even then.
    POSTERN_CONFIRM: readVariable("POSTERN_CONFIRM") ?? (readsMail && "strangers"),
    POSTERN_MAX_SENDS_PER_HOUR: readVariable("POSTERN_MAX_SENDS_PER_HOUR"),
    POSTERN_ATTACH_DIR: config.attachDir,
  };
  return Object.fromEntries(
    Object.entries(variables).filter(([, value]) => value).map(([name, value]) => [name, String(value)]),
  );
}

function launchOf(config: Config, flags: Flags, provider: Provider | undefined, mainUrl: string): Launch {
  const mail = flags.mail && resolve(flags.mail);
  const args = [
    ...["run", "--no-prompt", ...grantFlags(needsOf(config, { ...flags, mail })), ...entryArguments(mainUrl)],
    ...flags.sandbox ? ["--sandbox"] : [],
    ...mail ? ["--mail", mail] : [],
    ...config.toolsets ? ["--toolsets", config.toolsets.join(",")] : [],
    ...config.readOnly ? ["--read-only"] : [],
    ...config.draftsOnly ? ["--drafts-only"] : [],
  ];
  // The whole path, since desktop programs do not have the shell's PATH, and npx puts Deno on none.
  return { command: Deno.execPath(), args, env: variablesOf(config, provider) };
}

function endpointOf(typed: string): string {
  const url = URL.parse(typed.includes("://") ? typed : `https://${typed}`);
  const isEncrypted = url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url.hostname));
  if (!url || !isEncrypted || url.username || url.password) expected("an https URL with no user name or password");
  return url.origin + (url.pathname === "/" ? "/mcp" : url.pathname);
}

function print(client: ClientFormat, configuration: string, secret?: SecretPlace): void {
  const toFillIn = secret && !client.promptsForSecret
    ? ` Put your ${secret.name} in place of ${secret.placeholder}.`
    : "";
  console.error(client.where + toFillIn);
  console.log(configuration);
}

function setUpHosted(client: ClientFormat, url: string, flags: Flags): void {
  if (flags["drafts-only"] || flags.sandbox) {
    throw new SettingError("--drafts-only and --sandbox are flags of the server, and cannot go with --url.");
  }
  const secret = flags.oauth ? undefined : HOSTED_SECRET;
  const narrowing = {
    ...flags.toolsets && { "X-MCP-Toolsets": flags.toolsets },
    ...flags["read-only"] && { "X-MCP-Readonly": "true" },
  };
  const headers = { ...secret && { Authorization: `Bearer ${secret.placeholder}` }, ...narrowing };
  if (client.hosted) {
    return print(
      client,
      client.hosted({ url, headers: Object.keys(headers).length > 0 ? headers : undefined }, secret),
      secret,
    );
  }
  console.error(
    "Add this URL under Settings, Connectors. The server needs OAuth on, and you choose the access as you sign in.",
  );
  console.log(url);
}

/**
 * Prints a client's configuration on stdout, and where it goes on stderr. Deno fetches every package of the server to
 * run this command, so the client's first start downloads nothing.
 */
export function setup(words: string[], flags: Flags, mainUrl: string): void {
  const names = Object.keys(CLIENTS);
  const typed = words.join("-").replace(/[\s_]+/g, "-").replace(/^vs-code$/i, "vscode").replace(/-cli$/i, "");
  const name = readSetting("The client", typed, oneOf(names));
  if (!name) throw new SettingError(`setup needs a client: one of ${names.join(", ")}.`);
  const client = CLIENTS[name]!;
  const url = readSetting("--url", flags.url, endpointOf);
  if (url) return setUpHosted(client, url, flags);

  const config = loadConfig(flags);
  if (config.transport === "http" || flags.oauth) {
    throw new SettingError("For a hosted server, give its address: setup CLIENT --url https://HOST/mcp");
  }
  const [misspelt] = misspeltSettings();
  if (misspelt) throw new SettingError(misspelt);
  const provider = flags.sandbox ? undefined : createProvider({ config });
  print(client, client.local(launchOf(config, flags, provider, mainUrl), provider?.secret), provider?.secret);
}
