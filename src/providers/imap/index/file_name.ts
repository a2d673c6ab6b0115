import { shortHash } from "../ids.ts";

/** The name of an account's index in the state folder. */
export function indexFileName(address: string, login: string, imapHost: string): string {
  return `index-${shortHash(`${address.toLowerCase()}\n${login}\n${imapHost}`, 12)}.db`;
}
