// The order of a list, and the cursors and sets that name places in it.
import type { MailSet } from "../../../backend/finding.ts";
import { invalid } from "../../../support/errors.ts";
import { idIn, parseId } from "../ids.ts";
import { runsOf } from "../session/uid_sets.ts";

const CURSOR = /^(-?[a-z0-9]{1,9})_([a-z0-9]+-[a-z0-9]+)(?:_((?:[a-z0-9]{4})+)|__([a-z0-9]{12})([a-z0-9]{1,5}))?$/;
const TIME_CURSOR = /^<(-?[a-z0-9]{1,9})$/;
const RUN = /^([a-z0-9]+)-([a-z0-9]+)(:|<)([a-z0-9]+)$/;

/** Where a mail stands in a list. */
export interface Key {
  /** When it arrived. Servers keep whole seconds. */
  at: number;
  uid: number;
  placeId: string;
}

/** A cursor: the last mail that was shown. */
export interface Cursor extends Key {
  /** A mark of each mail of that same second which was shown, since a move changes its UID and so its place among them. */
  marks?: string[];
  /** For a second with too many mails to mark: the mail's rank among them, and how many of that rank were shown. */
  rank?: { value: string; shown: number };
}

/** Sorts by arrival, the newest first. */
export function newestFirst(one: Key, other: Key): number {
  return other.at - one.at || other.uid - one.uid ||
    (one.placeId < other.placeId ? -1 : Number(one.placeId > other.placeId));
}

/** A cursor as the model gets it. */
export function writeCursor({ at, uid, placeId, marks, rank }: Cursor): string {
  const within = rank ? ["", rank.value + rank.shown.toString(36)] : marks ? [marks.join("")] : [];
  return [Math.floor(at / 1000).toString(36), idIn(placeId, uid), ...within].join("_");
}

/** A cursor that leads to the mail from before a whole second, in any list. */
export function cursorBefore(at: number): string {
  return `<${(at / 1000).toString(36)}`;
}

/** Reads a cursor. One that names a folder outside `placeIds`, where those are given, is refused. */
export function readCursor(typed: string, placeIds?: string[]): Cursor {
  const [, before] = TIME_CURSOR.exec(typed) ?? [];
  if (before) return { at: parseInt(before, 36) * 1000, uid: 0, placeId: "" };
  const [, seconds = "", id = "", marks, value, shown = ""] = CURSOR.exec(typed) ?? [];
  const { place, uid = 0 } = parseId(id) ?? {};
  if (place && (placeIds?.includes(place) ?? true)) {
    const rank = value ? { value, shown: parseInt(shown, 36) } : undefined;
    return { at: parseInt(seconds, 36) * 1000, uid, placeId: place, rank, marks: marks?.match(/.{4}/g) ?? undefined };
  }
  throw invalid(
    "cursor does not belong to this list. It may be from an older Postern, or the server has renumbered the folder.",
    "Pass nextCursor with the filters that gave it, or leave cursor out to start again.",
  );
}

/** Some mails, as runs of UIDs. */
export function setOf(mails: Pick<Key, "placeId" | "uid">[]): MailSet {
  return [...Map.groupBy(mails, ({ placeId }) => placeId)].flatMap(([placeId, some]) =>
    runsOf(some.map(({ uid }) => uid)).map(([first, last]) =>
      first === last ? idIn(placeId, first) : `${idIn(placeId, first)}:${last.toString(36)}`
    )
  );
}

/** All that a folder holds below a UID. Mail that arrives or is moved in later has a higher one. */
export function allBelow(placeId: string, uid: number): string {
  return `${idIn(placeId, 1)}<${uid.toString(36)}`;
}

/** What an entry of a set stands for, unless it is a plain id. When it is `sparse`, not every UID is a mail. */
export function parseRun(
  entry: string,
): { placeId: string; first: number; last: number; isSparse: boolean } | undefined {
  const [, placeId, first = "", sign, end = ""] = RUN.exec(entry) ?? [];
  const isSparse = sign === "<";
  return placeId
    ? { placeId, first: parseInt(first, 36), last: parseInt(end, 36) - Number(isSparse), isSparse }
    : undefined;
}
