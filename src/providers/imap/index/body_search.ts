// Bodies are never stored, so the server searches them. A mail's text cannot change, so its answers are kept a while.
import { bodyHas } from "../../../backend/matching.ts";
import { RecentMap } from "../../../support/recent_map.ts";
import { decodeBody } from "../reading/decode.ts";
import { fetchTexts, TEXT_BYTES } from "../reading/texts.ts";
import { fetchOutlines, type Source } from "../reading/outline.ts";
import type { Connection } from "../session/connection.ts";
import { CommandRefused } from "../session/failures.ts";

const KEPT_WORDS = 6;
const KEPT_MS = 10 * 60_000;
const NOT_ASCII = /[^ -~]+/;
/** How many bodies are fetched at a time to be compared here, where the server cannot be asked for a word. */
const MAX_COMPARED = 50;

/** Whether each mail's body has one word, by UID, as far as that is known. */
export type Verdicts = Map<number, boolean>;

function searchFor(word: string, uids: number[], connection: Connection): Promise<number[]> {
  // In quotes, a word cannot be one of Gmail's operators.
  return connection.searchAmong(uids, connection.hasLabels ? { gmraw: `"${word}"` } : { body: word });
}

/** Exchange refuses any search that is not in ASCII. So it is asked for a piece, and its newest hits are read here. */
async function compareHere(word: string, uids: number[], connection: Connection, source: Source): Promise<Verdicts> {
  const piece = word.split(NOT_ASCII).reduce((longest, one) => one.length > longest.length ? one : longest);
  const candidates = piece ? await searchFor(piece, uids, connection) : uids;
  const verdicts = new Map([...new Set(uids).difference(new Set(candidates))].map((uid) => [uid, false]));
  const outlines = await fetchOutlines(connection, candidates.slice(-MAX_COMPARED));
  for (const { row, contents } of await fetchTexts(connection, source, outlines, TEXT_BYTES.listed)) {
    verdicts.set(
      row.uid,
      row.bodyStructure !== undefined && bodyHas(await decodeBody(row.bodyStructure, contents), word),
    );
  }
  return verdicts;
}

/** What the server has said of some words. */
export class BodySearch {
  readonly #byWord = new RecentMap<Map<string, Verdicts>>(KEPT_WORDS, KEPT_MS);

  /** What is known of a word in a folder. {@linkcode ask} adds to it. */
  verdictsOn(word: string, { place }: Source): Verdicts {
    const byPlace = this.#byWord.get(word) ?? new Map<string, Verdicts>();
    this.#byWord.set(word, byPlace);
    const name = `${place.uidValidity} ${place.path}`;
    return byPlace.get(name) ?? byPlace.set(name, new Map()).get(name)!;
  }

  /** Asks about some mails of a folder, and adds what can be told to `verdicts`. */
  async ask(word: string, uids: number[], connection: Connection, source: Source, verdicts: Verdicts): Promise<void> {
    await connection.resume(source.place);
    try {
      const hits = new Set(await searchFor(word, uids, connection));
      for (const uid of uids) verdicts.set(uid, hits.has(uid));
    } catch (error) {
      if (!(error instanceof CommandRefused) || !NOT_ASCII.test(word)) throw error;
      for (const [uid, verdict] of await compareHere(word, uids, connection, source)) verdicts.set(uid, verdict);
    }
  }
}
