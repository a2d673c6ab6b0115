// The one account that `login` or `logout` works on.
import { namedAddress } from "../config/formats.ts";
import { readSetting, SettingError } from "../config/parsers.ts";
import { type Env, SETTINGS, valueOf } from "../config/settings.ts";
import { envOfAccount, FURTHER_NUMBERS, twinName } from "../config/twins.ts";
import { readLogins } from "../store/logins.ts";
import { sameAddress } from "../support/address.ts";
import type { Flags } from "./arguments.ts";
import { readVariables, type Variables } from "./environment.ts";
import { missingGrant } from "./grants.ts";
import { namedAccounts } from "./logged_in.ts";
import { say } from "./terminal.ts";

/** An account, and where its login is kept. */
export interface Chosen {
  address: string;
  /** The number in the names of its settings. */
  number: number;
  /** The variables as if it were the only account. */
  own: Env;
  folder: string;
  variables: Variables;
}

function requireFolder({ folder, perUser, unreadable }: Variables): string {
  if (!folder) {
    throw new SettingError(
      "There is no state folder to keep a login in. Set POSTERN_STATE_DIR to a path with no comma.",
    );
  }
  const needs = { net: [], unused: [], read: [folder], write: [folder], variables: perUser ? [perUser.variable] : [] };
  const missing = missingGrant(needs, unreadable);
  if (missing) throw new SettingError(missing);
  return folder;
}

/** The account that the command line names, or else `POSTERN_ACCOUNT`. */
export function chooseAccount(command: "login" | "logout", words: string[], flags: Flags): Chosen {
  if (flags.sandbox) throw new SettingError(`The sandbox needs no ${command}.`);
  const variables = readVariables(flags, "to prepare");
  const { typed } = variables;
  const folder = requireFolder(variables);
  // The words are not quoted back, since one of them may be a password.
  const usage = `${command} takes one address, as in: ${command} ada@example.com`;
  if (words.length > 1 || words.some((word) => !word.includes("@"))) throw new SettingError(usage);
  const given = readSetting("The address", words[0], namedAddress) ?? valueOf("POSTERN_ACCOUNT", typed);
  if (!given) {
    const addresses = readLogins(folder).map(({ address }) => address);
    throw new SettingError(usage + (addresses.length > 0 ? `. Logged in: ${addresses.join(", ")}` : ""));
  }
  const named = namedAccounts(typed);
  const [number] = named.entries().find(([, address]) => sameAddress(address, given.address)) ?? [];
  // The settings of another address must not lead this one's secret to that one's servers.
  const isStranger = number === undefined && named.has(1);
  const own: Record<string, string | undefined> = { ...envOfAccount(typed, number ?? 1) };
  if (isStranger && command === "login" && own.POSTERN_IMAP_URL) {
    say(
      `POSTERN_IMAP_URL and the like belong to ${named.get(1)}. To use them for this account, unset POSTERN_ACCOUNT.`,
    );
  }
  for (const { name, hasTwins } of isStranger ? SETTINGS : []) if (hasTwins) delete own[name];
  if (number === undefined || given.name) own.POSTERN_ACCOUNT = words[0] ?? own.POSTERN_ACCOUNT;
  for (const further of FURTHER_NUMBERS) delete own[twinName("POSTERN_ACCOUNT", further)];
  return { address: given.address, number: number ?? 1, own, folder, variables };
}
