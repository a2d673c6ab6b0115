// What `login` keeps: one file an account. It is not in postern.db, since mail must stay readable while that is locked,
// damaged or moved away, and since a start can then look at it without loading SQLite.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../support/errors.ts";
import { makeStateFolder, openSqlite, storageProblemOf } from "./sqlite.ts";

/** Where a secret may be sent, and under which names. */
export interface Binding {
  login: string;
  /** As `host:port`, like `smtp`. */
  imap: string;
  smtp?: string;
  graphUrl?: string;
  tokenUrl?: string;
  clientId?: string;
}

/** An OAuth sign-in. */
export interface Tokens {
  refreshToken: string;
  clientSecret?: string;
  /** By the scopes that each was asked for. */
  access: Record<string, { token: string; renewAt: number }>;
  /** Why the issuer will give no more tokens for some scopes. */
  ended?: Record<string, string>;
}

/** One account's stored secret. A released version's fields keep their meaning. */
export interface Login {
  version: 1;
  /** New with each `login`, and kept by a refresh. */
  id: string;
  address: string;
  /** When the account was first logged in, which orders the accounts. */
  since: number;
  /** The account's variables that are no secret, under the names of the first account. */
  settings: Record<string, string>;
  boundTo: Binding;
  password?: string;
  tokens?: Tokens;
}

const LOCK_POLL_MS = 25;

function pathOf(folder: string, address: string): string {
  // Reached on first use, since importing it would add 3 MB to every start.
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256").update(address.toLowerCase());
  return join(folder, `login-${hash.digest("hex").slice(0, 16)}.json`);
}

function explained<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const problem = storageProblemOf(error);
    if (!problem) throw error;
    throw new ToolError({
      code: "internal_error",
      message: `The stored login ${path} cannot be ${problem === "full" ? "written, as the disk is full" : "used"}.`,
      fix: "Tell the user to check that folder's permissions and its disk.",
    });
  }
}

/** A file that is damaged, or of another version, counts as none: logging in again mends it. */
function readAt(path: string): Login | undefined {
  return explained(path, () => {
    try {
      const login = JSON.parse(readFileSync(path, "utf8"));
      const isWhole = login?.version === 1 && login.address && login.settings && login.boundTo;
      return isWhole && (login.password || login.tokens?.access) ? login : undefined;
    } catch (error) {
      // A parser's message quotes the text around the fault, so it must go no further.
      if (error instanceof SyntaxError || (error as { code?: string }).code === "ENOENT") return undefined;
      throw error;
    }
  });
}

/** The account's login, as it is on disk now. */
export function readLogin(folder: string | undefined, address: string): Login | undefined {
  return folder === undefined ? undefined : readAt(pathOf(folder, address));
}

/** Every login, the earliest first. */
export function readLogins(folder: string): Login[] {
  const names = explained(folder, () => existsSync(folder) ? readdirSync(folder) : []);
  return names.filter((name) => /^login-\w+\.json$/.test(name)).flatMap((name) => readAt(join(folder, name)) ?? [])
    .sort((one, other) => one.since - other.since);
}

/** Replaces the file in one step, so that no reader sees half of it. Call it under {@linkcode holdingLogin}. */
export function writeLogin(folder: string, login: Login): void {
  const path = pathOf(folder, login.address);
  explained(path, () => {
    rmSync(`${path}-new`, { force: true });
    writeFileSync(`${path}-new`, JSON.stringify(login), { flag: "wx", mode: 0o600, flush: true });
    renameSync(`${path}-new`, path);
  });
}

/** Removes the account's login, and says whether there was one. */
export async function removeLogin(folder: string, address: string, waitMs: number): Promise<boolean> {
  const path = pathOf(folder, address);
  const remove = (ending: string): void => explained(path, () => rmSync(path + ending, { force: true }));
  const wasThere = existsSync(path);
  // A refresh that is under way would write it back.
  if (wasThere) await holdingLogin(folder, address, waitMs, () => remove(""));
  ["-new", "-lock"].forEach(remove);
  return wasThere;
}

function tryLock(path: string): Disposable | undefined {
  const database = openSqlite(path, 0);
  try {
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return database;
  } catch (error) {
    database.close();
    if (storageProblemOf(error) === "locked") return undefined;
    throw error;
  }
}

/**
 * Runs `work` while no other process or call changes the account's login. The lock is SQLite's on an empty file: the
 * system frees it when its holder dies, so it never has to be taken from one that is only slow.
 */
export async function holdingLogin<T>(
  folder: string,
  address: string,
  waitMs: number,
  work: () => T | Promise<T>,
): Promise<T> {
  const path = `${pathOf(folder, address)}-lock`;
  explained(path, () => makeStateFolder(folder));
  for (let waitedMs = 0; waitedMs < waitMs; waitedMs += LOCK_POLL_MS) {
    using lock = explained(path, () => tryLock(path));
    if (lock) return await work();
    await sleep(LOCK_POLL_MS);
  }
  throw new ToolError({
    code: "timeout",
    message: `Another Postern has been renewing the sign-in of ${address} for over ${waitMs} ms.`,
    fix: "Try again shortly.",
    retryable: true,
  });
}
