import { rmSync } from "node:fs";
import type { DatabaseSync } from "node:sqlite";
import { inTransaction, openSqlite, type StorageProblem, storageProblemOf } from "./sqlite.ts";

/** The cache was emptied while some work relied on it. That work can start again at once. */
export class CacheLost extends Error {}

/**
 * A database that holds only what can be fetched again. One that is damaged or of another version is made anew, and one
 * that cannot be written gives way to memory, so it never keeps mail from being read.
 */
export class CacheFile {
  #inMemory?: DatabaseSync;

  /** With no `path`, it is in memory from the start. */
  constructor(
    private path: string | undefined,
    private readonly version: number,
    private readonly schema: string,
    private readonly onProblem: (problem: StorageProblem) => void,
  ) {}

  /** Runs `work` on one state of the cache. */
  read<T>(work: (database: DatabaseSync) => T): T {
    return this.#use((database) => inTransaction(database, () => work(database), "DEFERRED"));
  }

  /** Runs `work` with no other writer in between. */
  write<T>(work: (database: DatabaseSync) => T): T {
    return this.#use((database) => inTransaction(database, () => work(database)));
  }

  /** A file is opened for each use, since another process may have replaced it. */
  #use<T>(work: (database: DatabaseSync) => T): T {
    if (this.path === undefined) return work(this.#inMemory ??= this.#withSchema(openSqlite(":memory:")));
    try {
      using database = openSqlite(this.path);
      return work(this.#withSchema(database));
    } catch (error) {
      const problem = error instanceof SyntaxError ? "damaged" : storageProblemOf(error);
      if (!problem) throw error;
      this.onProblem(problem);
      if (problem !== "damaged" || !this.#remove()) this.path = undefined;
      throw new CacheLost();
    }
  }

  #remove(): boolean {
    try {
      for (const ending of ["-journal", ""]) rmSync(this.path + ending, { force: true });
      return true;
    } catch {
      return false;
    }
  }

  #withSchema(database: DatabaseSync): DatabaseSync {
    const isCurrent = (): boolean => database.prepare("PRAGMA user_version").get()!.user_version === this.version;
    database.exec("PRAGMA synchronous = NORMAL");
    if (isCurrent()) return database;
    inTransaction(database, () => {
      // Another process may have got here first.
      if (isCurrent()) return;
      const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
        .all();
      for (const { name } of tables) database.exec(`DROP TABLE "${String(name).replaceAll('"', '""')}"`);
      database.exec(`${this.schema}; PRAGMA user_version = ${this.version}`);
    });
    return database;
  }
}
