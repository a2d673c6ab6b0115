// Who may call: the one person over stdio, or whoever brings a key or a token over HTTP.
import process from "node:process";
import { accountIdOf, type Caller } from "../../backend/provider.ts";
import type { Account, Accounts } from "../../config/account.ts";
import type { Config } from "../../config/config.ts";
import { SettingError } from "../../config/parsers.ts";
import { twinName } from "../../config/twins.ts";
import { readLogin } from "../../store/logins.ts";
import { unlessFailing } from "../../support/errors.ts";

const PLAUSIBLE_KEY = /^rl_[A-Za-z0-9_-]{8,125}$/;

/** The variable that holds a stdio user's secret, and what `setup` prints in the secret's place. */
export interface LocalSecret {
  variable: string;
  placeholder: string;
  /** Such as "key" or "password". */
  name: string;
}

const PASSWORD: LocalSecret = { variable: "POSTERN_PASSWORD", placeholder: "YOUR_APP_PASSWORD", name: "password" };
/** The placeholder is not a plausible key, so that forgetting to replace it is caught at start. */
const API_KEY: LocalSecret = { variable: "RELOOP_API_KEY", placeholder: "YOUR_RELOOP_API_KEY", name: "key" };

/** The secret that these settings need over stdio. */
export function localSecretOf({ accounts }: Config): LocalSecret {
  return accounts ? PASSWORD : API_KEY;
}

/** Reached on first use, since importing it would add 3 MB to every start. */
function nodeCrypto(): typeof import("node:crypto") {
  return process.getBuiltinModule("node:crypto");
}

function sha256(text: string): Uint8Array {
  return nodeCrypto().createHash("sha256").update(text).digest();
}

/** Only Reloop knows whether a key is valid. The id is the key, since the keys of sends at Reloop derive from it. */
function keyHolder(key: string | undefined): Caller | undefined {
  return key !== undefined && PLAUSIBLE_KEY.test(key) ? { id: key, signingKey: key, secrets: [key] } : undefined;
}

/** The person, who is known by their first account. */
function ownerOf({ address, httpToken }: Account, signingKey: string): Caller {
  return { id: accountIdOf(address), signingKey, secrets: httpToken ? [httpToken()] : [] };
}

function lacksSecret({ password, stateDir, address }: Account): boolean {
  // A stored login that cannot be read is there all the same, and each call says what is wrong with it.
  return !password && unlessFailing(() => readLogin(stateDir, address) === undefined) === true;
}

/** One account that is logged out does not keep the others from being served, and `login` brings it back. */
function requireSecrets(accounts: Accounts): void {
  const unfilled = accounts.find(({ password }) => password?.() === PASSWORD.placeholder);
  const mayStart = accounts[0].stateDir && !accounts.every(lacksSecret);
  const lacking = unfilled ?? (mayStart ? undefined : accounts.find(lacksSecret));
  if (!lacking) return;
  const { address, number, signIn, stateDir } = lacking;
  const logIn = `login ${address}${stateDir && !unfilled ? "" : " and then setup"}`;
  throw new SettingError(
    signIn
      ? `${address} is not logged in. Run Postern's ${logIn}.`
      : `${twinName(PASSWORD.variable, number)} is not set. Give it the account's password or an app password, ` +
        `or run Postern's ${logIn}.`,
  );
}

/** The one caller over stdio. Throws a `SettingError` when the password or the API key is missing. */
export function localCaller({ accounts }: Config, apiKey?: string): Caller {
  if (accounts) {
    requireSecrets(accounts);
    // Over stdio the process that asks a question is the one that gets the answer.
    return ownerOf(accounts[0], crypto.getRandomValues(new Uint8Array(32)).toHex());
  }
  const caller = keyHolder(apiKey);
  if (caller) return caller;
  const problem = apiKey
    ? "is not a Reloop API key, which is rl_ and then letters, digits, _ or -"
    : "is not set, and neither is POSTERN_ACCOUNT";
  throw new SettingError(
    `RELOOP_API_KEY ${problem}. For Reloop, create a key in its dashboard. For your own mailbox, set POSTERN_ACCOUNT ` +
      "and POSTERN_PASSWORD, or run login and then setup. Or try Postern with --sandbox.",
  );
}

/** Throws a `SettingError` when the settings do not allow serving over HTTP. */
export function requireHttpSettings({ accounts }: Config): void {
  if (!accounts) return;
  if (!accounts[0].httpToken) {
    throw new SettingError(
      "POSTERN_HTTP_TOKEN is not set, so anyone who can reach the port could use this mailbox. " +
        "Set it to 32 or more random characters.",
    );
  }
  requireSecrets(accounts);
}

/** The caller that an HTTP credential stands for, as far as that can be told without asking the mail service. */
export function authenticate({ accounts }: Config, credential: string | undefined): Caller | undefined {
  if (!accounts) return keyHolder(credential);
  const [account] = accounts;
  // Hashes have one length, so the comparison gives away neither the token nor how long it is.
  const isToken = account.httpToken && credential !== undefined &&
    nodeCrypto().timingSafeEqual(sha256(credential), sha256(account.httpToken()));
  return isToken ? ownerOf(account, sha256(`questions\n${credential}`).toHex()) : undefined;
}
