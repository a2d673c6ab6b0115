import { existsSync, lstatSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { ToolError } from "../support/errors.ts";
import { inTransaction, openSqlite, storageProblemOf } from "./sqlite.ts";
import type { Store, Table, TableSpec } from "./store.ts";

/** "Post" in ASCII. It tells Postern's file from another program's of the same name. */
const APPLICATION_ID = 0x506f7374;

/** Each entry takes the format from one version to the next. A released entry never changes. */
const MIGRATIONS = [
  `CREATE TABLE records (
     kind TEXT NOT NULL, owner TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, ends INTEGER NOT NULL,
     PRIMARY KEY (kind, owner, key)
   ) STRICT;
   CREATE INDEX records_by_end ON records (ends);
   PRAGMA application_id = ${APPLICATION_ID};`,
];

/** About what one send writes. */
const PROBE_BYTES = 32_768;
/** Waiting for a lock blocks every call. So after a wait in vain, the next tries for this long do not wait. */
const LOCKED_MS = 10_000;

const PROBLEMS = {
  locked: ["is locked by another program", "Try again. If it goes on, tell the user to close whatever has it open."],
  full: ["cannot be written, as the disk is full", "Tell the user to free some disk space, then try again."],
  damaged: [
    "is damaged, or is not Postern's",
    "Tell the user to move that file away. Postern then makes a new one, which knows nothing of the last hour's sends.",
  ],
  newer: ["was written by a newer Postern", "Tell the user to update Postern in this client."],
  unusable: ["cannot be opened or written", "Tell the user to check that folder's permissions and its disk."],
} as const;

/** `postern.db`. It is opened for each use, so that a file which is mended, removed or migrated is seen at once. */
export class DatabaseStore implements Store {
  readonly #path: string;
  #inUse?: DatabaseSync;
  #wasFoundSound = false;
  #lockedUntil = 0;

  constructor(folder: string) {
    this.#path = join(folder, "postern.db");
  }

  table<V>({ name, lifetimeMs }: TableSpec): Table<V> {
    return {
      get: (owner, key) =>
        this.#read((database) => {
          const row = database.prepare(
            "SELECT value FROM records WHERE kind = ? AND owner = ? AND key = ? AND ends > ?",
          )
            .get(name, owner, key, Date.now());
          return row && JSON.parse(row.value as string);
        }),
      set: (owner, key, value) =>
        this.#write((database) => {
          database.prepare("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?)")
            .run(name, owner, key, JSON.stringify(value), Date.now() + lifetimeMs);
        }),
      delete: (owner, key) =>
        this.#write((database) => {
          database.prepare("DELETE FROM records WHERE kind = ? AND owner = ? AND key = ?").run(name, owner, key);
        }),
      values: (owner) =>
        this.#read((database) =>
          database.prepare("SELECT value FROM records WHERE kind = ? AND owner = ? AND ends > ?")
            .all(name, owner, Date.now()).map(({ value }) => JSON.parse(value as string))
        ) ?? [],
      tally: (owner) =>
        this.#read((database) =>
          database.prepare(
            "SELECT count(*) AS count, min(ends) AS firstEnd FROM records WHERE kind = ? AND owner = ? AND ends > ?",
          ).get(name, owner, Date.now()) as { count: number; firstEnd: number }
        ) ?? { count: 0 },
    };
  }

  transaction<T>(work: () => T): T {
    return this.#write(work);
  }

  /** Throws what a send would. It leaves the folder as it is, and makes none. */
  check(): void {
    this.#explained(() => {
      const folder = dirname(this.#path);
      if (!lstatSync(folder, { throwIfNoEntry: false })) return;
      if (existsSync(this.#path)) {
        using database = openSqlite(this.#path);
        inTransaction(database, () => this.#versionOf(database));
      }
      const probe = `${this.#path}-probe`;
      try {
        writeFileSync(probe, new Uint8Array(PROBE_BYTES), { mode: 0o600 });
      } finally {
        rmSync(probe, { force: true });
      }
    });
  }

  /** Undefined when there is no database yet. Reading makes none. */
  #read<T>(work: (database: DatabaseSync) => T): T | undefined {
    if (this.#inUse) return work(this.#inUse);
    return this.#explained(() => {
      if (!existsSync(this.#path)) return undefined;
      using database = this.#open();
      const version = this.#versionOf(database);
      if (version === 0) return undefined;
      return version < MIGRATIONS.length ? this.#write(work) : work(database);
    });
  }

  #write<T>(work: (database: DatabaseSync) => T): T {
    if (this.#inUse) return work(this.#inUse);
    return this.#explained(() => {
      using database = this.#open();
      // A pruned record is overwritten, and does not linger in a free page.
      database.exec("PRAGMA secure_delete = ON");
      return inTransaction(database, () => {
        for (let version = this.#versionOf(database); version < MIGRATIONS.length; version++) {
          database.exec(`${MIGRATIONS[version]} PRAGMA user_version = ${version + 1}`);
        }
        database.prepare("DELETE FROM records WHERE ends <= ?").run(Date.now());
        this.#inUse = database;
        try {
          return work(database);
        } finally {
          this.#inUse = undefined;
        }
      });
    });
  }

  #open(): DatabaseSync {
    return openSqlite(this.#path, performance.now() < this.#lockedUntil ? 0 : undefined);
  }

  /** The format's version, which is 0 for an empty file. Throws for a file that must be left as it is. */
  #versionOf(database: DatabaseSync): number {
    const { version, id, tables } = database.prepare(
      `SELECT user_version AS version, application_id AS id, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_user_version, pragma_application_id`,
    ).get() as { version: number; id: number; tables: number };
    if (version > MIGRATIONS.length) throw this.#failure("newer");
    if (tables > 0 && (id !== APPLICATION_ID || version < 1)) throw this.#failure("damaged");
    // A query can step over a damaged page, and would then miss a send.
    this.#wasFoundSound ||= database.prepare("PRAGMA integrity_check(1)").get()?.integrity_check === "ok";
    if (!this.#wasFoundSound) throw this.#failure("damaged");
    return version;
  }

  #explained<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (storageProblemOf(error) === "locked" && performance.now() > this.#lockedUntil) {
        this.#lockedUntil = performance.now() + LOCKED_MS;
      }
      const problem = error instanceof SyntaxError ? "damaged" : storageProblemOf(error);
      throw problem ? this.#failure(problem) : error;
    }
  }

  #failure(problem: keyof typeof PROBLEMS): ToolError {
    const [state, fix] = PROBLEMS[problem];
    return new ToolError({
      code: "internal_error",
      message: `Postern's state database ${this.#path} ${state}.`,
      fix: `This call sent and changed nothing. ${fix} Reading mail still works.`,
      retryable: problem === "locked" || problem === "full",
    });
  }
}
