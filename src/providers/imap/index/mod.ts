// A local index of one account's headers. It is only a cache: every answer first asks the server what has changed.
import type { SearchObject } from "imapflow";
import { join } from "node:path";
import { CacheFile } from "../../../store/cache_file.ts";
import { hasCode, ToolError } from "../../../support/errors.ts";
import type { Logger } from "../../../support/logger.ts";
import { indexFileName } from "./file_name.ts";
import { nameMails } from "../reading/damaged.ts";
import type { Source } from "../reading/outline.ts";
import { nameFolders } from "../reading/scope.ts";
import { type Connection, DATE_MARGIN_MS } from "../session/connection.ts";
import { CommandRefused } from "../session/failures.ts";
import type { ImapFolder } from "../session/folders.ts";
import { mayHideOlder, MOST_SHOWN } from "../session/limits.ts";
import type { Session } from "../session/session.ts";
import { BodySearch } from "./body_search.ts";
import { FEW, Filling, OVERTIME_MS, type Ready, unread, type Urgency } from "./filling.ts";
import { refresh } from "./refresh.ts";
import { folderAt, folderOf, foldersBeyond, keepOnly, noteFilledSince, SCHEMA, uidsIn, VERSION } from "./tables.ts";

/** Which mail of a folder a question needs the headers of. */
export interface Need {
  folder: ImapFolder;
  since?: number;
  until?: number;
  /** Further conditions that any server can be relied on for, such as flags. */
  narrowing?: SearchObject;
}

/** What the index can answer for. */
export interface Coverage {
  ready: Ready[];
  gaps: string[];
}

/** The account's index. */
export class Index {
  readonly cache: CacheFile;
  readonly bodies = new BodySearch();
  readonly #filling: Filling;

  constructor(private readonly session: Session, stateDir: string | undefined, logger: Logger) {
    const { address, login, imap } = session.account;
    const name = indexFileName(address, login, imap.host);
    this.cache = new CacheFile(
      stateDir && join(stateDir, name),
      VERSION,
      SCHEMA,
      (problem) => logger.warn("the index is started again", { problem }),
    );
    this.#filling = new Filling(session, this.cache, logger);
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
      await this.#filling.inTime(ready, urgency);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      return { ready, gaps: [...gaps, `${unread(ready)} mails are not covered. ${error.message}`] };
    }
    const needOf = (one: Ready): Need => needs.find(({ folder }) => folder === one.folder)!;
    for (const one of ready) this.#notePeriod(one, needOf(one));
    const cut = ready.filter((one) => one.mayHideOlder && !this.#reachesBack(one, needOf(one)));
    if (cut.length > 0) {
      const names = nameFolders(cut.map(({ folder }) => folder));
      gaps.push(
        `The mail server shows only the newest ${MOST_SHOWN} mails in ${names}, so older ones are not covered.`,
      );
    }
    const unfinished = ready.filter(({ uids }) => uids.length > 0);
    const damaged = ready.flatMap(({ place, unreadable }) => unreadable.map((uid) => ({ place, uid })));
    if (damaged.length > 0) {
      gaps.push(`Not covered, since the server cannot read ${nameMails(damaged, this.session.account)}.`);
    }
    if (unfinished.length > 0) {
      const names = nameFolders(unfinished.map(({ folder }) => folder));
      gaps.push(
        `Not covered yet: ${unread(ready)} of the older mails in ${names}. ` +
          "Postern is still reading their headers, so ask again shortly.",
      );
      this.#filling.later(unfinished);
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
              unreadable: [],
              mayHideOlder: mayHideOlder(connection, this.cache.read((database) => folderOf(database, place).messages)),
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

  /** Whether a folder shows mail from before the needed period. With no other condition, only such mail is left unread. */
  #reachesBack({ place }: Ready, { since, until, narrowing }: Need): boolean {
    if (since === undefined) return false;
    const isOlder = until === undefined && !narrowing ? `coalesce(at, 0) < ${since}` : `at < ${since}`;
    return this.cache.read((database) => uidsIn(database, folderOf(database, place), isOlder)).length > 0;
  }

  #notePeriod({ place, uidNext, uids, unreadable }: Ready, { since, until, narrowing }: Need): void {
    if (since === undefined || until !== undefined || narrowing || uids.length + unreadable.length > 0) return;
    const isNews = this.cache.read((database) => {
      const row = folderOf(database, place);
      return (row.filledSince ?? Infinity) > since && uidsIn(database, row, "at IS NULL").length > 0;
    });
    if (isNews) this.cache.write((database) => noteFilledSince(database, folderOf(database, place), since, uidNext));
  }
}
