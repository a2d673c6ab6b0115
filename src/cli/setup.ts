import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { expected, oneOf, readSetting, SettingError, unwrapped } from "../config/parsers.ts";
import { furtherNumbersIn, settingsIn, twinName } from "../config/twins.ts";
import { type LocalSecret, localSecretOf } from "../server/mcp/callers.ts";
import { isLoopback } from "../support/hostname.ts";
import { VERSION } from "../support/version.ts";
import { flagName, type Flags } from "./arguments.ts";
import { type ClientFormat, CLIENTS, type Launch, type SecretPlace } from "./clients.ts";
import { type Loaded, loadSettings } from "./environment.ts";
import { grantFlags } from "./grants.ts";
import { misspeltSettings } from "./misspellings.ts";
import { lacksState, NO_STATE } from "./state_folder.ts";

const HOSTED_SECRET: SecretPlace = { placeholder: "YOUR_KEY", name: "key for that server" };

/** How `deno run` finds the entry point that has this URL, whatever project the client starts it in. */
export function entryArguments(mainUrl: string): string[] {
  return mainUrl.startsWith("file:") ? [fileURLToPath(mainUrl)] : ["--no-config", `jsr:@postern/mcp@${VERSION}/main`];
}

/** The settings in force now, so that a safety setting is not lost on the way into the client. */
function launchOf(
  { env, needs }: Loaded,
  flags: Flags,
  secret: LocalSecret | undefined,
  mainUrl: string,
): Launch {
  // The state folder is written out below, so the server needs no variable to find it.
  const grants = grantFlags({ ...needs, variables: [] });
  const args = [
    ...["run", "--no-prompt", ...grants, ...entryArguments(mainUrl)],
    ...flags.sandbox ? ["--sandbox"] : [],
    ...flags.mail ? ["--mail", flags.mail] : [],
  ];
  const variables: Record<string, string> = {};
  for (const number of secret ? [1, ...furtherNumbersIn(env)] : []) {
    variables[twinName(secret!.variable, number)] = secret!.placeholder;
  }
  for (const setting of settingsIn(env)) {
    const { name, group, isSecret } = setting;
    const typed = unwrapped(env[name]);
    if (!typed || isSecret || group === "Serving" || group === "OAuth") continue;
    const value = readSetting(name, typed, setting.parse);
    if (!setting.flag) variables[name] = typed;
    else if (value) args.push(`--${flagName(setting)}`, ...value === true ? [] : [String(value)]);
  }
  // The whole path, since desktop programs do not have the shell's PATH, and npx puts Deno on none.
  return { command: Deno.execPath(), args, env: variables };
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
    ...flags.toolsets && { "X-MCP-Toolsets": String(flags.toolsets) },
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

  const withWholePath = { ...flags, mail: flags.mail && resolve(flags.mail) };
  const loaded = loadSettings(withWholePath, "to prepare");
  if (loaded.config.transport === "http" || flags.oauth) {
    throw new SettingError("For a hosted server, give its address: setup CLIENT --url https://HOST/mcp");
  }
  const [misspelt] = misspeltSettings();
  if (misspelt) throw new SettingError(misspelt);
  if (lacksState(loaded.config, flags)) console.error(NO_STATE);
  const secret = flags.sandbox ? undefined : localSecretOf(loaded.config);
  print(client, client.local(launchOf(loaded, withWholePath, secret, mainUrl), secret), secret);
}
