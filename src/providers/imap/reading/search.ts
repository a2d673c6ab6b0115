import type { SearchObject } from "imapflow";
import type { MessageQuery } from "../../../backend/inbox.ts";
import { addressPart, wordsOf } from "../../../backend/matching.ts";
import { type Connection, UIDS_PER_COMMAND } from "../session/connection.ts";
import { CommandRefused } from "../session/failures.ts";

/** A server compares whole days, in a zone of its own choosing. */
const DATE_MARGIN_MS = 24 * 60 * 60 * 1000;
const NOT_ASCII = /[^ -~]+/;

/** The text that a mail must have. */
export interface Wanted {
  words: string[];
  from?: string;
}

function wantedBy({ search, from }: MessageQuery): Wanted {
  return { words: wordsOf(search), from: wordsOf(addressPart(from)).join(" ") || undefined };
}

function asciiPiece(text: string): string {
  return text.split(NOT_ASCII).reduce((longest, piece) => piece.length > longest.length ? piece : longest).trim();
}

/** The conditions on a period, wide enough for any zone. The exact times are compared afterwards. */
function periodOf({ since, until }: MessageQuery): SearchObject {
  const isPast = until !== undefined && until < Date.now();
  return {
    ...since !== undefined && since > DATE_MARGIN_MS && { since: new Date(since - DATE_MARGIN_MS) },
    ...isPast && { before: new Date(Math.max(0, until) + DATE_MARGIN_MS) },
  };
}

/** Searches the open folder for a query, one range of UIDs at a time. */
export class Search {
  /** False once the server has refused the words as they are. Its answers must then be compared here. */
  isExact = true;
  readonly wanted: Wanted;
  readonly #period: SearchObject;

  constructor(query: MessageQuery) {
    this.wanted = wantedBy(query);
    this.#period = periodOf(query);
  }

  /** The matching UIDs from `low` to `high`. `labels` is a further condition in Gmail's own syntax. */
  async between(connection: Connection, low: number, high: number, labels?: string): Promise<number[]> {
    const { words, from = "" } = this.wanted;
    const base = { uid: `${low}:${high}`, deleted: false, ...this.#period };
    if (this.isExact) {
      try {
        return await matching(connection, base, this.wanted, labels);
      } catch (error) {
        // Exchange refuses any search that is not in ASCII.
        if (!(error instanceof CommandRefused) || !NOT_ASCII.test(from + words.join(""))) throw error;
        this.isExact = false;
      }
    }
    return matching(connection, base, { words: words.map(asciiPiece).filter(Boolean), from: asciiPiece(from) }, labels);
  }
}

function anywhere(word: string): SearchObject {
  return { or: [{ from: word }, { subject: word }, { body: word }] };
}

/** imapflow can put only one OR in a search, so each word has its own, over the mail that is left. */
async function matching(
  connection: Connection,
  base: SearchObject,
  { words, from }: Wanted,
  labels?: string,
): Promise<number[]> {
  if (connection.hasLabels) {
    // In quotes, a word cannot be one of Gmail's operators.
    const gmraw = [labels ?? [], words.map((word) => `"${word}"`)].flat().join(" ");
    return connection.search({ ...base, from, ...gmraw && { gmraw } });
  }
  const [first, ...others] = words.toSorted((one, other) => other.length - one.length);
  let uids = await connection.search({ ...base, from, ...first && anywhere(first) });
  for (const word of others) {
    if (uids.length === 0) break;
    const uid = uids.length > UIDS_PER_COMMAND ? `${uids[0]}:${uids.at(-1)}` : uids.join();
    const found = new Set(await connection.search({ uid, ...anywhere(word) }));
    uids = uids.filter((uid) => found.has(uid));
  }
  return uids;
}
