// Opens SQLite files in the state folder, for nobody but their owner to read.
import { chmodSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import process from "node:process";
import type { DatabaseSync } from "node:sqlite";

/** Why a file cannot be used. */
export type StorageProblem = "locked" | "damaged" | "full" | "unusable";

/** By SQLite's own wording, since Deno leaves the result code out of some of its errors. */
const PROBLEMS: [RegExp, StorageProblem][] = [
  [/is locked|locking protocol/, "locked"],
  [/disk is full/, "full"],
  [/malformed|not a database|no such (?:table|column)|unsupported file format/, "damaged"],
  [/unable to open|I\/O error|readonly database|permission denied/, "unusable"],
];
/** Another process holds a lock for milliseconds. The wait blocks this thread, so it cannot be much longer. */
const LOCK_WAIT_MS = 2000;

/** Whether a file has the name of one that Postern keeps in a state folder. */
export function isStateFile(name: string): boolean {
  return /^(?:(?:postern|index-[a-z0-9]{12})\.db|login-[0-9a-f]{16}\.json)(?:-\w+)?$/i.test(name);
}

/** Makes the state folder. One that also holds a person's own files keeps the permissions that they gave it. */
export function makeStateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (readdirSync(folder).every(isStateFile)) chmodSync(folder, 0o700);
}

/** Opens a file, or `:memory:`. SQLite itself is loaded only now, so a server that keeps no state never loads it. */
export function openSqlite(path: string, lockWaitMs: number = LOCK_WAIT_MS): DatabaseSync {
  if (path !== ":memory:" && !existsSync(path)) {
    makeStateFolder(dirname(path));
    // SQLite would make it readable by everyone. Its journal files take the permissions of this one.
    writeFileSync(path, "", { flag: "a", mode: 0o600 });
  }
  const database = new (process.getBuiltinModule("node:sqlite").DatabaseSync)(path);
  database.exec(`PRAGMA busy_timeout = ${lockWaitMs}`);
  return database;
}

/** Runs `work` in a transaction, and keeps its changes only if it returns. A `DEFERRED` one is for reading. */
export function inTransaction<T>(
  database: DatabaseSync,
  work: () => T,
  kind: "IMMEDIATE" | "DEFERRED" = "IMMEDIATE",
): T {
  database.exec(`BEGIN ${kind}`);
  try {
    const result = work();
    database.exec("COMMIT");
    return result;
  } finally {
    if (database.isTransaction) database.exec("ROLLBACK");
  }
}

/** What an error of SQLite or of the file system comes to. Undefined for any other error. */
export function storageProblemOf(error: unknown): StorageProblem | undefined {
  const { code = "", message, name } = error as Error & { code?: string };
  if (code === "ERR_SQLITE_ERROR") return PROBLEMS.find(([wording]) => wording.test(message))?.[1];
  if (code === "ENOSPC" || code === "EDQUOT") return "full";
  return /^E[A-Z]+$/.test(code) || name === "NotCapable" ? "unusable" : undefined;
}
