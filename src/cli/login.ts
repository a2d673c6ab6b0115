import { type Account, passwordOf } from "../config/account.ts";
import { hostAndPort } from "../config/endpoint.ts";
import { mailHostAt } from "../config/mail_hosts.ts";
import { SettingError, unwrapped } from "../config/parsers.ts";
import { type Env, SETTINGS, valueOf } from "../config/settings.ts";
import { graphScopes } from "../config/sign_in.ts";
import { twinName, withTwinNames } from "../config/twins.ts";
import { failedCheck } from "../providers/imap/failed_check.ts";
import { probeSmtp } from "../providers/imap/sending/probe.ts";
import { bindingOf } from "../providers/imap/sign_in/binding.ts";
import { refresh, SignInEnded } from "../providers/imap/sign_in/issuer.ts";
import { tryCredential } from "../providers/imap/sign_in/trial.ts";
import { holdingLogin, type Login, readLogin, type Tokens, writeLogin } from "../store/logins.ts";
import { attempt, hasCode, ToolError } from "../support/errors.ts";
import type { Flags } from "./arguments.ts";
import { signIn } from "./browser_sign_in.ts";
import { chooseAccount, type Chosen } from "./chosen_account.ts";
import { withServers } from "./discovery/mod.ts";
import { loadSettings } from "./environment.ts";
import { missingGrant } from "./grants.ts";
import { launcherCommand } from "./launched.ts";
import { habits, wayIn } from "./logged_in.ts";
import { askPassword } from "./password_prompt.ts";
import { say } from "./terminal.ts";

/** What a shell reports for a command that Ctrl+C has ended. */
const BROKEN_OFF = 130;

type Secrets = Pick<Login, "password" | "tokens">;

function serversOf({ imap, smtp, graphUrl }: Account): string {
  const sending = smtp ? ` and sent through ${hostAndPort(smtp)}` : graphUrl ? ` and sent through ${graphUrl}` : "";
  return `read at ${hostAndPort(imap)}${sending}`;
}

async function byPassword(account: Account): Promise<Secrets | undefined> {
  const provider = mailHostAt(account.imap);
  if (provider) say(`${provider.name} wants ${provider.password}`);
  const typed = await askPassword(`Password for ${account.login} (not shown; Ctrl+C stops): `);
  if (typed === undefined) return undefined;
  const password = passwordOf(typed, provider);
  if (!password) throw new SettingError("No password was given. Nothing was kept.");
  await tryCredential(account, { password });
  return { password };
}

/**
 * Graph is another resource than IMAP, and not every kind of sign-in can ask for two, so it has a round of its own where
 * consent is lacking. Its token comes from the first sign-in all the same, which is known to be this mailbox's.
 */
async function withGraph(account: Account, tokens: Tokens, byCode: boolean): Promise<Tokens> {
  const scopes = graphScopes(account.graphUrl!);
  const first = await attempt(refresh(account, tokens, scopes));
  if (!(first instanceof SignInEnded)) return first instanceof ToolError ? tokens : first;
  say("Reading works. Sending needs a consent of its own.");
  const consent = await attempt(signIn(account, scopes, byCode));
  if (consent instanceof ToolError) say(consent.message);
  return tokens;
}

async function byOAuth(account: Account, byCode: boolean): Promise<Secrets> {
  const { scopes } = account.signIn!;
  const tokens = await signIn(account, scopes, byCode);
  await tryCredential(account, { accessToken: tokens.access[scopes]!.token });
  return { tokens: account.graphUrl ? await withGraph(account, tokens, byCode) : tokens };
}

/** The account's own variables, without any secret. */
function settingsOf(env: Env): Record<string, string> {
  const kept = SETTINGS.filter(({ name, hasTwins, isSecret }) => hasTwins && !isSecret && unwrapped(env[name]));
  return Object.fromEntries(kept.map(({ name }) => [name, env[name]!]));
}

/** The variables with what an earlier login adds, so that the address is enough to log in again. */
function withEarlier(own: Env, earlier: Login | undefined): Env {
  const isSameServer = unwrapped(own.POSTERN_IMAP_URL) === earlier?.settings.POSTERN_IMAP_URL;
  const named = isSameServer ? { ...own, POSTERN_IMAP_URL: undefined } : own;
  const env = { ...own, ...earlier && { ...wayIn(named, earlier), ...habits(own, earlier) } };
  // Neither has a say in a login, and the one would take its place.
  env.POSTERN_PASSWORD = env.MCP_TRANSPORT = undefined;
  if (earlier && !valueOf("POSTERN_ACCOUNT", own)!.name) env.POSTERN_ACCOUNT = earlier.settings.POSTERN_ACCOUNT;
  const { clientId, tokenUrl } = earlier?.boundTo ?? {};
  const tokenUrlNow = unwrapped(env.POSTERN_TOKEN_URL);
  const isSameClient = unwrapped(env.POSTERN_CLIENT_ID) === clientId && (!tokenUrlNow || tokenUrlNow === tokenUrl);
  if (isSameClient) env.POSTERN_CLIENT_SECRET ||= earlier?.tokens?.clientSecret;
  return env;
}

function explain(error: ToolError, account: Account): SettingError {
  if (!hasCode(error, "unauthorized")) {
    return new SettingError(`${failedCheck("IMAP", error.details, account).text} Nothing was kept.`);
  }
  const isServers = error.message.startsWith("IMAP ");
  const hint = account.signIn
    ? ` The mail server refused that sign-in. Was it ${account.address} that signed in?`
    : " Check the password, and set POSTERN_LOGIN if the login name is not the address.";
  return new SettingError(`${error.message.replace(/\.$/, "")}.${isServers ? hint : ""} Nothing was kept.`);
}

async function logIn({ address, own, folder, variables }: Chosen, flags: Flags): Promise<number> {
  const earlier = readLogin(folder, address);
  const known = withEarlier(own, earlier);
  const typed = await withServers(known, say);
  const { config, env, needs } = loadSettings(flags, { ...variables, typed });
  const [account] = config.accounts!;
  if (!account.signIn && flags["device-code"]) throw new SettingError("--device-code needs POSTERN_CLIENT_ID.");
  if (!account.signIn && typed.POSTERN_IMAP_URL !== known.POSTERN_IMAP_URL && !Deno.stdin.isTerminal()) {
    throw new SettingError(
      "A password from a pipe goes only to servers that you have named. If those are right, set them.",
    );
  }
  const missing = missingGrant(needs);
  if (missing) throw new SettingError(missing);

  say(`Mail for ${address} is ${serversOf(account)}.`);
  const secrets = await attempt(account.signIn ? byOAuth(account, flags["device-code"] === true) : byPassword(account));
  if (secrets instanceof ToolError) throw explain(secrets, account);
  if (!secrets) {
    say("Nothing was kept.");
    return BROKEN_OFF;
  }
  const names = { address, settings: settingsOf(env), boundTo: bindingOf(account) };
  const login: Login = {
    version: 1,
    id: crypto.randomUUID(),
    since: earlier?.since ?? Date.now(),
    ...names,
    ...secrets,
  };
  await holdingLogin(folder, address, 2 * account.timeoutMs, () => writeLogin(folder, login));
  say(`${address} is logged in. Its ${account.signIn ? "sign-in" : "password"} is kept in ${folder}`);
  const sending = await probeSmtp(account);
  if (sending.verdict !== "ok") say(`It can read, but not send yet: ${sending.text}`);
  say(
    earlier
      ? "A running Postern uses it from its next call."
      : `Next, run setup with your client, as in: ${launcherCommand() ? "postern" : "deno task"} setup claude-code${
        config.draftsOnly ? " --drafts-only" : ""
      }`,
  );
  return 0;
}

/** Checks a password or signs in by OAuth, and keeps the secret. Gives the exit code. */
export async function login(words: string[], flags: Flags): Promise<number> {
  const chosen = chooseAccount("login", words, flags);
  const { own, number } = chosen;
  if (own.POSTERN_PASSWORD) {
    say(`${twinName("POSTERN_PASSWORD", number)} is set. Wherever it is, it wins over a login.`);
  }
  try {
    return await logIn(chosen, flags);
  } catch (error) {
    throw error instanceof SettingError ? new SettingError(withTwinNames(error.message, number)) : error;
  }
}
