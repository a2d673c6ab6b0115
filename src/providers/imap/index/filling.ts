// Reads headers into the index: for a question until its deadline, and afterwards between calls.
import type { Call } from "../../../backend/provider.ts";
import type { CacheFile } from "../../../store/cache_file.ts";
import { hasCode } from "../../../support/errors.ts";
import type { Logger } from "../../../support/logger.ts";
import type { Source } from "../reading/outline.ts";
import type { Connection } from "../session/connection.ts";
import type { Session } from "../session/session.ts";
import { fetchEntries } from "./entries.ts";
import type { Fresh } from "./refresh.ts";
import { inRounds } from "./rounds.ts";
import { fillIn, folderOf, removeMails, uidsIn } from "./tables.ts";

/** Fewer mails than this are simply read, which is quicker than asking which of them are needed. */
export const FEW = 200;
/** A folder that has been indexed is brought up to date even this long past the deadline, or it never would be. */
export const OVERTIME_MS = 15_000;
/** The rows of a larger fetch outlive V8's young generation, which costs a third more memory. */
const LARGEST_FETCH = 400;
/** How long the filling runs before its pace shows whether it will end in time. */
const TRIAL_MS = 1500;

/** How one question wants its headers read. */
export interface Urgency {
  call: Call;
  /** By `performance.now()`. */
  deadline: number;
  /** Asks the server which of some mails are likely to matter. Those are read first when time is short. */
  likely?(connection: Connection, source: Source, uids: number[]): Promise<number[]>;
  /** Whether the headers so far settle the question. */
  isSettled?(ready: Ready[]): boolean;
}

/** A folder whose rows are up to date. `uids` are the mails that are needed and whose headers have not been read. */
export interface Ready extends Source, Fresh {
  uids: number[];
  /** Those that the server would not give. */
  unreadable: number[];
  /** Whether the server may be keeping the folder's oldest mail out of sight. */
  mayHideOlder: boolean;
}

/** How many needed headers have not been read. */
export function unread(ready: Ready[]): number {
  return ready.reduce((total, { uids }) => total + uids.length, 0);
}

/** The work of filling one account's index. */
export class Filling {
  /** The folders that are being filled between calls, by path. */
  readonly #backlog = new Map<string, Ready>();
  #isFilling = false;

  constructor(private readonly session: Session, private readonly cache: CacheFile, private readonly logger: Logger) {}

  /** Reads the needed headers until the deadline, and takes them out of `ready`. */
  async inTime(ready: Ready[], { call, deadline, likely, isSettled }: Urgency): Promise<void> {
    const [all, startedAt] = [unread(ready), performance.now()];
    const report = (): void => {
      const [done, total] = [(performance.now() - startedAt) / 1000, (deadline - startedAt) / 1000];
      if (all > FEW) call.progress(Math.min(done, total), total, `Reading headers: ${all - unread(ready)} of ${all}`);
    };
    const fill = (deadline: number): Promise<void> =>
      inRounds(ready, { deadline, largest: LARGEST_FETCH, isDone: () => isSettled?.(ready) }, async (one, uids) => {
        await this.session.read((connection) => this.#fill(connection, one, uids), call.signal);
        report();
      });
    // A few new mails are read however late it is, so that a wait or a slow server still gets its answer.
    if (all <= FEW) return await fill(deadline + OVERTIME_MS);
    await fill(Math.min(deadline, startedAt + TRIAL_MS));
    const msNeeded = (performance.now() - startedAt) * unread(ready) / Math.max(1, all - unread(ready));
    if (likely && performance.now() + msNeeded / 2 > deadline) {
      await this.#readLikelyFirst(ready, { call, deadline, likely, isSettled });
    }
    await fill(deadline);
  }

  async #readLikelyFirst(ready: Ready[], { call, deadline, likely, isSettled }: Urgency): Promise<void> {
    const unasked = ready.map((one) => ({ one, uids: [...one.uids] }));
    await inRounds(
      unasked,
      { deadline, largest: 8000, isDone: () => isSettled?.(ready) },
      ({ one }, uids) =>
        this.session.read(async (connection) => {
          await connection.resume(one.place);
          // It is only a hint, so a server that refuses the search costs nothing but time.
          const hits = await likely!(connection, one, uids).catch((error) =>
            hasCode(error, "upstream_error") ? [] : Promise.reject(error)
          );
          const taken = new Set(hits.slice(-FEW));
          await this.#fill(connection, one, [...taken]);
          one.uids = one.uids.filter((uid) => !taken.has(uid));
        }, call.signal),
    );
  }

  /** Reads and stores some headers, but for those that another process has stored meanwhile. */
  async #fill(connection: Connection, ready: Ready, wanted: number[]): Promise<void> {
    if (wanted.length === 0) return;
    const lacking = new Set(
      this.cache.read((database) =>
        uidsIn(database, folderOf(database, ready.place), "at IS NULL", wanted[0], wanted.at(-1))
      ),
    );
    const uids = wanted.filter((uid) => lacking.has(uid));
    if (uids.length === 0) return;
    const { entries, gone } = await fetchEntries(connection, ready, uids, this.session.account);
    this.cache.write((database) => {
      const row = folderOf(database, ready.place);
      fillIn(database, row, entries);
      removeMails(database, row, gone);
    });
    const settled = new Set([...entries.map(({ uid }) => uid), ...gone]);
    ready.unreadable = ready.unreadable.concat(uids.filter((uid) => !settled.has(uid)));
  }

  /** Goes on with these folders whenever no call needs the connection. */
  later(unfinished: Ready[]): void {
    for (const one of unfinished) {
      const earlier = this.#backlog.get(one.folder.path);
      const more = earlier?.place.uidValidity === one.place.uidValidity ? earlier.uids : [];
      this.#backlog.set(one.folder.path, { ...one, uids: [...new Set([...more, ...one.uids])].sort((a, b) => a - b) });
    }
    if (this.#isFilling) return;
    this.#isFilling = true;
    // The next question finds out what is still missing, and meets any error again where it can be reported.
    this.#workOffBacklog().catch((error) => this.logger.debug("filling the index stopped", { error: error.name }))
      .finally(() => {
        this.#backlog.clear();
        this.#isFilling = false;
      });
  }

  async #workOffBacklog(): Promise<void> {
    for (let all; unread(all = [...this.#backlog.values()]) > 0;) {
      await inRounds(
        all,
        { deadline: Infinity, largest: LARGEST_FETCH },
        (one, uids) =>
          this.session.readWhenCalm(async (connection) => {
            const startedAt = performance.now();
            await this.#fill(connection, one, uids);
            return performance.now() - startedAt;
          }),
      );
    }
  }
}
