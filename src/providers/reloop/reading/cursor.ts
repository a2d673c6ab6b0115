import { crc32 } from "node:zlib";
import type { MessageFilter, Position } from "../../../backend/finding.ts";
import type { Message } from "../../../backend/message.ts";
import { invalid } from "../../../support/errors.ts";

/** Where a mail stood in a list. Reloop pages only by offset, so a cursor holds what it takes to find the mail again. */
export interface Place {
  /** When the mail was stored, in milliseconds. NaN when that is not known. */
  at: number;
  /** A hash of its id. */
  key: number;
  /** Its offset at the time. */
  position: number;
}

/** A mail in a list. */
export interface Row extends Place {
  message: Message;
}

/** One place in a list that is being gone through. */
export interface Listed {
  /** When its mail was stored, or NaN. */
  at: number;
  /** The offset that leads back here, where there is one. */
  position?: number;
  /** Leads to what follows this place. */
  cursor?: string;
  /** Absent when the mail does not match, or is too large or broken to load. */
  message?: Message;
}

/** A list's filter, where it starts, and where it says what it leaves out. */
export interface Scan extends MessageFilter, Position {
  /** How many mails the caller expects to look at. */
  batch: number;
  /** How many it may look at. */
  most: number;
  gaps: Set<string>;
  /** Set when the list goes on past `most`, and the last place that was given leads there. */
  isCutShort?: boolean;
}

/** How many mails of a list one call looks through. With their bodies, that takes Reloop about eight requests. */
export const MOST_MAILS = 1000;

/** The gap that a list leaves when it is cut short at a mail of this time. */
export function cutShortAt(at: number, what: string): string {
  const end = Number.isNaN(at) ? "" : `, back to ${new Date(at).toISOString()}`;
  return `Reloop can only list mail, and one call looks through ${MOST_MAILS} ${what}${end}.`;
}

const CURSOR = /^([0-9a-z]{1,9})\.([0-9a-z]{1,7})\.([0-9a-z]{1,4})$/;

/** When a mail was stored, in milliseconds, or NaN. */
export function timeOf({ at }: Pick<Message, "at">): number {
  return Date.parse(at ?? "");
}

/** A mail at this position of a list. */
export function rowOf(message: Message, position: number): Row {
  return { message, at: timeOf(message), key: crc32(message.id), position };
}

/** The cursor that leads past a place. A place without a time has none. */
export function cursorOf({ at, key, position }: Place): string | undefined {
  return at >= 0 ? [at, key, position].map((part) => part.toString(36)).join(".") : undefined;
}

/** The place that a cursor leads past. */
export function placeOf(cursor: string): Place {
  const parts = CURSOR.exec(cursor)?.slice(1).map((part) => parseInt(part, 36));
  if (!parts) throw invalid("cursor is not a nextCursor of this list.", "Pass the last nextCursor as it was, or none.");
  return { at: parts[0]!, key: parts[1]!, position: parts[2]! };
}

/**
 * The rows, which are newest first, that follow a place. When its mail has left the list, time alone cannot tell on
 * which side the mails of the same millisecond lie: `sortOut` picks those that follow, or else all are repeated.
 */
export async function* rowsPast<R extends Place>(
  rows: AsyncIterable<R>,
  place: Place,
  sortOut: (ties: R[]) => R[] | Promise<R[]> = (ties) => ties,
): AsyncGenerator<R> {
  const ties: R[] = [];
  let isPast = false;
  for await (const row of rows) {
    if (isPast) yield row;
    else if (row.key === place.key) isPast = true;
    else if (row.at === place.at) ties.push(row);
    else if (row.at < place.at) {
      isPast = true;
      yield* [...await sortOut(ties), row];
    }
  }
  if (!isPast) yield* await sortOut(ties);
}
