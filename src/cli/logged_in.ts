// Adds to the variables what `login` has stored, so that an address is enough from then on.
import { SettingError, unwrapped } from "../config/parsers.ts";
import { type Env, SETTINGS, valueOf, type Variable } from "../config/settings.ts";
import { envOfAccount, forAccount, FURTHER_NUMBERS, furtherNumbersIn, twinName } from "../config/twins.ts";
import { type Login, readLogin, readLogins } from "../store/logins.ts";
import { sameAddress } from "../support/address.ts";
import { unlessFailing } from "../support/errors.ts";

/** Which of the accounts that are logged in a command works on. A server never takes one that it was not given. */
export type Wanted = "those named" | "all, if none is named" | "all";

/** How an account is reached. Its other settings, such as aliases, end when they are taken out of a configuration. */
const WAY_IN: Variable[] = [
  "POSTERN_LOGIN",
  "POSTERN_IMAP_URL",
  "POSTERN_SMTP_URL",
  "POSTERN_CA_FILE",
  "POSTERN_CLIENT_ID",
  "POSTERN_TENANT",
  "POSTERN_AUTHORIZE_URL",
  "POSTERN_TOKEN_URL",
  "POSTERN_DEVICE_URL",
  "POSTERN_SCOPES",
  "POSTERN_GRAPH_URL",
];

/** The address of each account that the variables name, by its number. */
export function namedAccounts(env: Env): Map<number, string> {
  return new Map([1, ...furtherNumbersIn(env)].flatMap((number) => {
    const named = forAccount(number, () => valueOf("POSTERN_ACCOUNT", envOfAccount(env, number)));
    return named ? [[number, named.address]] : [];
  }));
}

/** The stored settings that one account's variables lack. Variables that name a server stand on their own. */
export function wayIn(own: Env, { settings }: Login): Env {
  if (unwrapped(own.POSTERN_IMAP_URL)) return {};
  const lacking = WAY_IN.filter((name) => settings[name] && !unwrapped(own[name]));
  return Object.fromEntries(lacking.map((name) => [name, settings[name]]));
}

/** The stored settings besides the way in, such as the name and aliases, that one account's variables lack. */
export function habits(own: Env, { settings }: Login): Env {
  const isLacking = (name: string): boolean => !WAY_IN.includes(name as Variable) && !unwrapped(own[name]);
  return Object.fromEntries(Object.entries(settings).filter(([name]) => isLacking(name)));
}

/** One account's variables under the names of its number. */
export function numbered(own: Env, number: number): Env {
  return Object.fromEntries(Object.entries(own).map(([name, value]) => [twinName(name, number), value]));
}

/** Whether any of Reloop's own settings is given. */
export function choosesReloop(env: Env): boolean {
  return SETTINGS.some(({ name, group }) => group === "Reloop" && unwrapped(env[name]));
}

/** The variables with the stored settings of the wanted accounts. Nothing is read for one that has a password. */
export function withLogins(typed: Env, folder: string, wanted: Wanted): Env {
  const env = { ...typed };
  const named = namedAccounts(typed);
  for (const [number, address] of named) {
    const own = envOfAccount(typed, number);
    const login = own.POSTERN_PASSWORD && wanted !== "all"
      ? undefined
      : unlessFailing(() => readLogin(folder, address));
    if (!login) continue;
    // `setup` prints no password, so the configuration that it prints will use the login.
    Object.assign(env, numbered({ ...wayIn(own, login), POSTERN_PASSWORD: undefined }, number));
  }
  if (wanted === "those named" || (named.size > 0 ? wanted !== "all" : choosesReloop(typed))) return env;

  const free = [1, ...FURTHER_NUMBERS].filter((number) => !named.has(number));
  for (const login of unlessFailing(() => readLogins(folder)) ?? []) {
    const { address } = login;
    if ([...named.values()].some((one) => sameAddress(one, address))) continue;
    const number = free.shift();
    if (!number) throw new SettingError(`One Postern serves nine accounts, and ${address} is a tenth. Log one out.`);
    // Variables that were left over from another account must not lead this one's secret anywhere.
    const cleared = Object.fromEntries([...WAY_IN, "POSTERN_PASSWORD"].map((name) => [name, undefined]));
    Object.assign(
      env,
      numbered({ ...cleared, ...wayIn({}, login), ...habits(envOfAccount(typed, number), login) }, number),
    );
  }
  return env;
}
