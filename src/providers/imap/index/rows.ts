// Asks the index's tables which mails match, and what they say.
import type { DatabaseSync } from "node:sqlite";
import type { MessageFilter } from "../../../backend/finding.ts";
import { folded, personWords, wholeAddress } from "../../../backend/matching.ts";
import type { Message } from "../../../backend/message.ts";
import type { Account } from "../../../config/account.ts";
import { idIn, placeIdOf } from "../ids.ts";
import type { Key } from "../reading/order.ts";
import { FLAG, type Source, statusOf, summaryOf } from "../reading/outline.ts";
import { folderOf, inFolder, selectAll, TRAIT, UIDS } from "./tables.ts";

/** A mail in the index, with all that it is sorted, counted and tied to others by. */
export interface Indexed extends Key {
  source: Source;
  key: number;
  flags: number;
  traits: number;
  status?: "sent" | "draft";
  unread: boolean;
  written: number;
  own: number;
  parent: number | null;
  root: number | null;
  author: string;
}

/** The mails of a folder whose headers have been read and that meet a condition. */
export function indexedIn(
  database: DatabaseSync,
  source: Source,
  account: Account,
  condition: string,
  ...values: (string | number)[]
): Indexed[] {
  const placeId = placeIdOf(account, source.place);
  const rest = `FROM mails WHERE ${inFolder(folderOf(database, source.place))} AND at NOT NULL AND ${condition}`;
  type Row = [number, number, number, number, number, number, number | null, number | null, string];
  return selectAll<Row>(
    database,
    "json_array(key, at, flags, traits, written, own, parent, root, author)",
    rest,
    ...values,
  )
    .map(([key, at, flags, traits, written, own, parent, root, author]) => {
      const status = statusOf(source.folder, flags, Boolean(traits & TRAIT.surelyReceived));
      const unread = !status && !(flags & FLAG.seen);
      return {
        source,
        placeId,
        key,
        uid: key % UIDS,
        at,
        flags,
        traits,
        status,
        unread,
        written,
        own,
        parent,
        root,
        author,
      };
    });
}

/** A filter as a condition for {@linkcode indexedIn}, apart from `search`, `unreadOnly` and `unanswered`. */
export function conditionFor(
  filter: MessageFilter,
  without: number,
): [condition: string, ...values: (string | number)[]] {
  const { since = -Infinity, until = Infinity, only = [] } = filter;
  const traits = only.reduce(
    (bits, name) => name === "starred" || name === "unanswered" ? bits : bits | TRAIT[name],
    0,
  );
  const [from, to] = [wholeAddress(filter.from), wholeAddress(filter.to)];
  const holding = (column: string, typed?: string): [string, string][] =>
    personWords(typed).map((word) => [`instr(${column}, ?)`, folded(word)]);
  const words = [
    ...from ? [["mails.author = ?", from]] : holding("sender", filter.from),
    ...to ? [["instr(char(10) || addressees || char(10), ?)", `\n${to}\n`]] : holding("recipients", filter.to),
  ] as [test: string, value: string][];
  const conditions = [
    `flags & ${without} = 0 AND traits & ${traits} = ${traits} AND at >= ? AND at < ?`,
    ...only.includes("starred") ? [`flags & ${FLAG.starred}`] : [],
    ...words.length > 0
      ? [`(SELECT ${words.map(([test]) => test).join(" AND ")} FROM texts WHERE texts.key = mails.key)`]
      : [],
  ];
  return [conditions.join(" AND "), since, until, ...words.map(([, word]) => word)];
}

/** The keys of the mails of a folder that have a word in their headers or file names. */
export function keysWith(database: DatabaseSync, { place }: Source, word: string): number[] {
  const test = "(instr(about, ?1) OR instr(sender, ?1) OR instr(recipients, ?1))";
  return selectAll(
    database,
    "key",
    `FROM texts WHERE ${inFolder(folderOf(database, place))} AND ${test}`,
    folded(word),
  );
}

/** The lower-case addresses that each of some mails went to, by key. */
export function addresseesOf(database: DatabaseSync, mails: Indexed[]): Map<number, string[]> {
  const keys = JSON.stringify(mails.map(({ key }) => key));
  const rows = selectAll<[number, string]>(
    database,
    "json_array(key, addressees)",
    "FROM texts WHERE key IN (SELECT value FROM json_each(?))",
    keys,
  );
  return new Map(rows.map(([key, addressees]) => [key, addressees.split("\n").filter(Boolean)]));
}

/** A mail as the tools take it, or undefined when another process has seen it go since. */
export function messageFor(
  database: DatabaseSync,
  { key, placeId, uid, at, flags, source }: Indexed,
  account: Account,
): Message | undefined {
  // A cache that was made anew could have another folder under this key.
  const row = database.prepare(
    `SELECT outline, label FROM outlines JOIN mails USING (key) WHERE key = ? AND ${
      inFolder(folderOf(database, source.place))
    }`,
  ).get(key) as { outline: string; label: string | null } | undefined;
  const state = { id: idIn(placeId, uid), at, flags, label: row?.label ?? undefined, folder: source.folder };
  return row && summaryOf(JSON.parse(row.outline), state, account);
}
