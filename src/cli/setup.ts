import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Account } from "../config/account.ts";
import type { Config } from "../config/config.ts";
import { expected, oneOf, readSetting, SettingError, unwrapped } from "../config/parsers.ts";
import { settingsIn, twinName } from "../config/twins.ts";
import { breachOf } from "../providers/imap/sign_in/binding.ts";
import { localSecretOf } from "../server/mcp/callers.ts";
import { readLogin } from "../store/logins.ts";
import { isLoopback } from "../support/hostname.ts";
import { VERSION } from "../support/version.ts";
import { flagName, type Flags } from "./arguments.ts";
import { type ClientFormat, CLIENTS, type Launch, type SecretPlace } from "./clients.ts";
import { withServers } from "./discovery/mod.ts";
import { type Loaded, loadSettings, readVariables } from "./environment.ts";
import { grantFlags, isGranted } from "./grants.ts";
import { misspeltSettings } from "./misspellings.ts";
import { lacksState, NO_STATE } from "./state_folder.ts";
import { printable } from "./terminal.ts";

const HOSTED_SECRET: SecretPlace = { placeholder: "YOUR_KEY", name: "key for that server" };

/** How `deno run` finds the entry point that has this URL, whatever project the client starts it in. */
export function entryArguments(mainUrl: string): string[] {
  return mainUrl.startsWith("file:") ? [fileURLToPath(mainUrl)] : ["--no-config", `jsr:@postern/mcp@${VERSION}/main`];
}

/** The settings in force now, so that a safety setting is not lost on the way into the client. */
function launchOf(
  { env, needs }: Loaded,
  flags: Flags,
  placeholders: Record<string, string>,
  mainUrl: string,
): Launch {
  // The state folder is written out below, so the server needs no variable to find it.
  const grants = grantFlags({ ...needs, variables: [] });
  const args = [
    ...["run", "--no-prompt", ...grants, ...entryArguments(mainUrl)],
    ...flags.sandbox ? ["--sandbox"] : [],
    ...flags.mail ? ["--mail", flags.mail] : [],
  ];
  const variables = { ...placeholders };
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

function tell(sentence: string): void {
  console.error(printable(sentence));
}

/** Whether the configuration must hold the account's password. Tells the person how the account stands. */
function needsPassword(account: Account): boolean {
  const { address, stateDir, signIn } = account;
  const login = stateDir && isGranted({ name: "read", path: stateDir }) ? readLogin(stateDir, address) : undefined;
  const breach = login && breachOf(login.boundTo, account, "smtp", "graphUrl");
  const [ended] = Object.values(login?.tokens?.ended ?? {});
  if (ended && !breach) tell(`${address}: ${ended} Run login ${address} before you use this.`);
  else if (login && !breach) tell(`${address} is logged in, so this holds no secret of it.`);
  else if (signIn) tell(`${breach ?? `${address} is not logged in.`} Run login ${address} before you use this.`);
  else tell(`${breach ?? ""} To keep the password out of this, run login ${address} and then setup again.`.trim());
  if (login && breach && !login.boundTo.smtp && !login.boundTo.graphUrl) {
    tell("That login cannot send. To keep it so, add --drafts-only here.");
  }
  return !signIn && (!login || breach !== undefined);
}

/** The variables whose secret the person has to fill in. */
function placeholdersOf(config: Config): Record<string, string> {
  const { variable, placeholder } = localSecretOf(config);
  const numbers = config.accounts?.filter(needsPassword).map(({ number }) => number) ?? [1];
  return Object.fromEntries(numbers.map((number) => [twinName(variable, number), placeholder]));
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
export async function setup(words: string[], flags: Flags, mainUrl: string): Promise<void> {
  const names = Object.keys(CLIENTS);
  const typed = words.join("-").replace(/[\s_]+/g, "-").replace(/^vs-code$/i, "vscode").replace(/-cli$/i, "");
  const name = readSetting("The client", typed, oneOf(names));
  if (!name) throw new SettingError(`setup needs a client: one of ${names.join(", ")}.`);
  const client = CLIENTS[name]!;
  const url = readSetting("--url", flags.url, endpointOf);
  if (url) return setUpHosted(client, url, flags);

  const withWholePath = { ...flags, mail: flags.mail && resolve(flags.mail) };
  const variables = readVariables(withWholePath, "to prepare", "all");
  const loaded = loadSettings(withWholePath, { ...variables, typed: await withServers(variables.typed, tell) });
  if (loaded.config.transport === "http" || flags.oauth) {
    throw new SettingError("For a hosted server, give its address: setup CLIENT --url https://HOST/mcp");
  }
  const [misspelt] = misspeltSettings();
  if (misspelt) throw new SettingError(misspelt);
  if (lacksState(loaded.config, flags)) console.error(NO_STATE);
  const placeholders = flags.sandbox ? {} : placeholdersOf(loaded.config);
  const secret = Object.keys(placeholders).length > 0 ? localSecretOf(loaded.config) : undefined;
  print(client, client.local(launchOf(loaded, withWholePath, placeholders, mainUrl), secret), secret);
}
