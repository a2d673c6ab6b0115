// A local index of one account's headers. It is only a cache: every answer first asks the server what has changed.
import type { SearchObject } from "imapflow";
import { join } from "node:path";
import type { Call } from "../../../backend/provider.ts";
import { CacheFile } from "../../../store/cache_file.ts";
import { hasCode, ToolError } from "../../../support/errors.ts";
import type { Logger } from "../../../support/logger.ts";
import { shortHash } from "../ids.ts";
import type { Source } from "../reading/outline.ts";
import { nameFolders } from "../reading/scope.ts";
import { type Connection, DATE_MARGIN_MS } from "../session/connection.ts";
import { CommandRefused } from "../session/failures.ts";
import type { ImapFolder } from "../session/folders.ts";
import type { Session } from "../session/session.ts";
import { BodySearch } from "./body_search.ts";
import { fetchEntries } from "./entries.ts";
import { type Fresh, refresh } from "./refresh.ts";
import { inRounds } from "./rounds.ts";
import {
  fillIn,
  folderAt,
  folderOf,
  foldersBeyond,
  keepOnly,
  noteFilledSince,
  removeMails,
  SCHEMA,
  uidsIn,
  VERSION,
} from "./tables.ts";

/** Fewer mails than this are simply read, which is quicker than asking which of them are needed. */
const FEW = 200;
const LARGEST_FETCH = 2000;
/** How long the filling runs before its pace shows whether it will end in time. */
const TRIAL_MS = 1500;
/** A folder that has been indexed is brought up to date even this long past the deadline, or it never would be. */
const OVERTIME_MS = 15_000;

/** Which mail of a folder a question needs the headers of. */
export interface Need {
  folder: ImapFolder;
  since?: number;
  until?: number;
  /** Further conditions that any server can be relied on for, such as flags. */
  narrowing?: SearchObject;
}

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
  /** How many more the server would not give. */
  unreadable: number;
}

/** What the index can answer for. */
export interface Coverage {
  ready: Ready[];
  gaps: string[];
}

function sum(ready: Ready[], count: (one: Ready) => number): number {
  return ready.reduce((total, one) => total + count(one), 0);
}

const unread = (ready: Ready[]): number => sum(ready, ({ uids }) => uids.length);

/** The account's index, and the work of filling it. */
export class Index {
  readonly cache: CacheFile;
  readonly bodies = new BodySearch();
  /** The folders that are being filled between calls, by path. */
  readonly #backlog = new Map<string, Ready>();
  #isFilling = false;

  constructor(private readonly session: Session, stateDir: string | undefined, private readonly logger: Logger) {
    const { address, login, imap } = session.account;
    const name = `index-${shortHash(`${address.toLowerCase()}\n${login}\n${imap.host}`, 12)}.db`;
    this.cache = new CacheFile(
      stateDir && join(stateDir, name),
      VERSION,
      SCHEMA,
      (problem) => logger.warn("the index is started again", { problem }),
    );
  }

  /** Forgets the folders that the server no longer has. */
  forgetAllBut(folders: ImapFolder[]): void {
    const paths = folders.map(({ path }) => path);
    if (this.cache.read((database) => foldersBeyond(database, paths)).length === 0) return;
    this.cache.write((database) => keepOnly(database, paths));
  }

  /** Brings the folders up to date, and reads the needed headers until the deadline. The rest is read afterwards. */
  async prepare(needs: Need[], urgency: Urgency): Promise<Coverage> {
    const { ready, gaps } = await this.#refreshAll(needs, urgency);
    try {
      await this.#fillInTime(ready, urgency);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      return { ready, gaps: [...gaps, `${unread(ready)} mails are not covered. ${error.message}`] };
    }
    for (const one of ready) this.#notePeriod(one, needs.find(({ folder }) => folder === one.folder)!);
    const [unfinished, damaged] = [
      ready.filter(({ uids }) => uids.length > 0),
      ready.filter(({ unreadable }) => unreadable > 0),
    ];
    if (damaged.length > 0) {
      const names = nameFolders(damaged.map(({ folder }) => folder));
      gaps.push(
        `The mail server would not give ${sum(damaged, ({ unreadable }) => unreadable)} of the mails in ${names}.`,
      );
    }
    if (unfinished.length > 0) {
      const names = nameFolders(unfinished.map(({ folder }) => folder));
      gaps.push(
        `Not covered yet: ${
          unread(ready)
        } of the older mails in ${names}. Postern is still reading their headers, so ask again shortly.`,
      );
      this.#fillLater(unfinished);
    }
    return { ready, gaps };
  }

  async #refreshAll(needs: Need[], { call, deadline }: Urgency): Promise<Coverage> {
    const ready: Ready[] = [];
    const late: ImapFolder[] = [];
    const refused: ImapFolder[] = [];
    let refusal = "";
    for (const need of needs) {
      const { folder } = need;
      const overdue = performance.now() - deadline;
      if (
        ready.length > 0 && overdue > 0 &&
        (overdue > OVERTIME_MS || !this.cache.read((database) => folderAt(database, folder.path)))
      ) {
        late.push(folder);
        continue;
      }
      try {
        ready.push(
          await this.session.read(async (connection) => {
            const { place, uidNext } = await refresh(connection, folder, this.session.account, this.cache);
            return {
              folder,
              place,
              uidNext,
              uids: await this.#lacking(connection, { folder, place }, need),
              unreadable: 0,
            };
          }, call.signal),
        );
      } catch (error) {
        if (
          !(error instanceof CommandRefused) || hasCode(error, "unauthorized", "rate_limited") || needs.length === 1
        ) throw error;
        refused.push(folder);
        refusal = error.message;
      }
    }
    return {
      ready,
      gaps: [
        ...refused.length > 0
          ? [`Not covered: ${nameFolders(refused)}, which the mail server would not list. ${refusal}`]
          : [],
        ...late.length > 0 ? [`Not covered yet, for lack of time: ${nameFolders(late)}. Ask again.`] : [],
      ],
    };
  }

  /** The needed mails whose headers have not been read. */
  async #lacking(connection: Connection, { place }: Source, { since, until, narrowing }: Need): Promise<number[]> {
    const uids = this.cache.read((database) => {
      const row = folderOf(database, place);
      const isNoted = row.filledSince !== null && since !== undefined && since >= row.filledSince;
      return uidsIn(database, row, "at IS NULL").filter((uid) => !isNoted || uid >= row.filledBelow!);
    });
    const query = {
      ...narrowing,
      ...since !== undefined && since > DATE_MARGIN_MS && { since: new Date(since - DATE_MARGIN_MS) },
      ...until !== undefined && until + DATE_MARGIN_MS < Date.now() &&
        { before: new Date(Math.max(0, until) + DATE_MARGIN_MS) },
    };
    if (uids.length <= FEW || Object.keys(query).length === 0) return uids;
    await connection.resume(place);
    const needed = new Set(await connection.searchBetween(uids[0]!, uids.at(-1)!, query));
    return uids.filter((uid) => needed.has(uid));
  }

  #notePeriod({ place, uidNext, uids, unreadable }: Ready, { since, until, narrowing }: Need): void {
    if (since === undefined || until !== undefined || narrowing || uids.length + unreadable > 0) return;
    const isNews = this.cache.read((database) => {
      const row = folderOf(database, place);
      return (row.filledSince ?? Infinity) > since && uidsIn(database, row, "at IS NULL").length > 0;
    });
    if (isNews) this.cache.write((database) => noteFilledSince(database, folderOf(database, place), since, uidNext));
  }

  async #fillInTime(ready: Ready[], { call, deadline, likely, isSettled }: Urgency): Promise<void> {
    const [all, startedAt] = [unread(ready), performance.now()];
    const report = (): void => {
      const [done, total] = [performance.now() - startedAt, deadline - startedAt].map((ms) => ms / 1000) as [
        number,
        number,
      ];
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
    ready.unreadable += uids.length - entries.length - gone.length;
  }

  #fillLater(unfinished: Ready[]): void {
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
        { deadline: Infinity, largest: LARGEST_FETCH / 2 },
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
