import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readAccounts } from "../config/account.ts";
import { SettingError } from "../config/parsers.ts";
import { type Env, valueOf } from "../config/settings.ts";
import { indexFileName } from "../providers/imap/index/file_name.ts";
import { type Login, readLogin, removeLogin } from "../store/logins.ts";
import type { Flags } from "./arguments.ts";
import { chooseAccount } from "./chosen_account.ts";
import { say } from "./terminal.ts";

/** The index that the stored login leads to, and the one that the variables do, as for an account with a password. */
function indexNames(address: string, own: Env, login: Login | undefined): string[] {
  const names = [];
  // The binding has the host as a permission flag does, with a port and any brackets.
  if (login) names.push(indexFileName(address, login.boundTo.login, login.boundTo.imap.replace(/^\[|\]?:\d+$/g, "")));
  try {
    const [account] = readAccounts(own, false)!;
    names.push(indexFileName(address, account.login, account.imap.host));
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
  }
  return names;
}

/** Removes an account's secret and its index from the state folder. */
export async function logout(words: string[], flags: Flags): Promise<void> {
  const { address, own, folder } = chooseAccount("logout", words, flags);
  const login = readLogin(folder, address);
  const hadLogin = await removeLogin(folder, address, 2 * valueOf("POSTERN_TIMEOUT_MS", own));
  const indexes = indexNames(address, own, login).map((name) => join(folder, name)).filter((path) => existsSync(path));
  for (const path of indexes) for (const ending of ["", "-journal"]) rmSync(path + ending, { force: true });
  const outcome = hadLogin
    ? `${address} is logged out, and its secret and index are removed. Its provider still accepts that ` +
      `${login?.tokens ? "sign-in" : "password"} until you revoke it there.`
    : `${address} was not logged in.${indexes.length > 0 ? " Its index is removed." : ""}`;
  say(outcome);
}
