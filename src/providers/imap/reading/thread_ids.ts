import type { Account } from "../../../config/account.ts";
import { accountTagOf, shortHash } from "../ids.ts";

const HASH_LENGTH = 9;
const BY_ROOT = new RegExp(`^t([a-z0-9]{${HASH_LENGTH}})([a-z0-9]{0,4})$`);
const BY_SERVER = /^g([0-9a-f]{1,16})$/;

/**
 * The id of the thread that begins with a Message-ID. It is a hash, since a Message-ID is long and its sender's own
 * text, and then a few characters of the Message-ID, for which the server can be asked while the index is incomplete.
 */
export function threadIdOf(root: string): string {
  const runs = root.toLowerCase().split("@")[0]!.match(/[a-z0-9]+/g) ?? [];
  const longest = runs.reduce((best, run) => run.length > best.length ? run : best, "");
  return `t${shortHash(root, HASH_LENGTH)}${longest.slice(-4)}`;
}

/** The id of a thread that Gmail has numbered. */
export function serverThreadIdOf(number: string): string {
  return `g${BigInt(number).toString(16)}`;
}

/** Whether a thread id names this account. */
export function isThreadOf(account: Account, id: string): boolean {
  return id.endsWith(`.${accountTagOf(account)}`);
}

/** A thread's id among several accounts. Two of them can have the same conversation. */
export function threadIdIn(account: Account, id: string): string {
  return isThreadOf(account, id) ? id : `${id}.${accountTagOf(account)}`;
}

/** A thread's id as this account knows it. One that names another account stays as it is, and so is no id. */
export function bareThreadId(account: Account, id: string): string {
  return isThreadOf(account, id) ? id.slice(0, id.lastIndexOf(".")) : id;
}

/** The number that stands for a Message-ID, or for the id of one of Gmail's threads, in the index. */
export function linkOf(name: string): number {
  return parseInt(shortHash(name, HASH_LENGTH), 36);
}

/** What a thread id holds: its link, and a piece of the first Message-ID or Gmail's number. Undefined if it is none. */
export function parseThreadId(id: string): { link: number; piece?: string; number?: string } | undefined {
  const [, hex] = BY_SERVER.exec(id) ?? [];
  if (hex) return { link: linkOf(id), number: BigInt(`0x${hex}`).toString() };
  const [, hash, piece] = BY_ROOT.exec(id) ?? [];
  return hash ? { link: parseInt(hash, 36), piece } : undefined;
}
