import { resolve } from "node:path";
import type { Account } from "../config/account.ts";
import type { Config } from "../config/config.ts";
import { expected, oneOf, readSetting, SettingError } from "../config/parsers.ts";
import { twinName } from "../config/twins.ts";
import { breachOf } from "../providers/imap/sign_in/binding.ts";
import { localSecretOf } from "../server/mcp/callers.ts";
import { readLogin } from "../store/logins.ts";
import { isLoopback } from "../support/hostname.ts";
import type { Flags } from "./arguments.ts";
import { cacheWarning, launchOf } from "./client_launch.ts";
import { type ClientFormat, CLIENTS, type SecretPlace } from "./clients.ts";
import { withServers } from "./discovery/mod.ts";
import { loadSettings, readVariables } from "./environment.ts";
import { choosesReloop } from "./logged_in.ts";
import { misspeltSettings } from "./misspellings.ts";
import { isGranted } from "./permissions.ts";
import { lacksState, NO_STATE } from "./state_folder.ts";
import { printable } from "./terminal.ts";

const HOSTED_SECRET: SecretPlace = { placeholder: "YOUR_KEY", name: "key for that server" };
const NOBODY_LOGGED_IN = "No mailbox is logged in, so this is for Reloop. For your own, run login ADDRESS first.";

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

/** Clients put the name into their tools' names, and Codex into a TOML key. */
function serverName(typed: string): string {
  return /^[a-z0-9][\w-]{0,31}$/i.test(typed)
    ? typed
    : expected("up to 32 letters, digits, - or _, such as work-mail", typed);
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

function setUpHosted(client: ClientFormat, name: string, url: string, flags: Flags): void {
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
      client.hosted(name, { url, headers: Object.keys(headers).length > 0 ? headers : undefined }, secret),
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
  const chosen = readSetting("The client", typed, oneOf(names));
  if (!chosen) throw new SettingError(`setup needs a client: one of ${names.join(", ")}.`);
  const client = CLIENTS[chosen]!;
  const name = readSetting("--name", flags.name, serverName) ?? "postern";
  const url = readSetting("--url", flags.url, endpointOf);
  if (url) return setUpHosted(client, name, url, flags);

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
  if (!flags.sandbox && !loaded.config.accounts && !choosesReloop(loaded.env)) tell(NOBODY_LOGGED_IN);
  const launch = launchOf(loaded, withWholePath, placeholders, mainUrl);
  const warning = cacheWarning(launch);
  if (warning) tell(warning);
  print(client, client.local(name, launch, secret), secret);
}
