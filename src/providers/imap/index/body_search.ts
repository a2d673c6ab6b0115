// Bodies are never stored, so the server searches them. A mail's text cannot change, so its answers are kept a while.
import { RecentMap } from "../../../support/recent_map.ts";
import type { Source } from "../reading/outline.ts";
import type { Connection } from "../session/connection.ts";
import { unlessUnsupported } from "../session/unsupported.ts";
import { searchBodies } from "./bodies.ts";
import type { Indexed } from "./rows.ts";
import { SearchControls } from "./search_controls.ts";
import { entitySpellingsOf, halvesOf, plainPieceOf } from "./spellings.ts";
import { TRAIT } from "./tables.ts";

const KEPT_WORDS = 6;
const KEPT_MS = 10 * 60_000;

/**
 * Whether each mail's body has one word, by UID. `hit` and `miss` are the server's word before it has been weighed, and
 * of an `unsure` mail only its text can tell.
 */
export type Verdicts = Map<number, boolean | "hit" | "miss" | "unsure">;

/** What the server has said of some words. */
export class BodySearch {
  readonly #byWord = new RecentMap<Map<string, Verdicts>>(KEPT_WORDS, KEPT_MS);
  readonly #controls = new SearchControls();

  /** What is known of a word in a folder. {@linkcode ask} and {@linkcode weigh} add to it. */
  verdictsOn(word: string, { place }: Source): Verdicts {
    const byPlace = this.#byWord.get(word) ?? new Map<string, Verdicts>();
    this.#byWord.set(word, byPlace);
    const name = `${place.uidValidity} ${place.path}`;
    return byPlace.get(name) ?? byPlace.set(name, new Map()).get(name)!;
  }

  /** Asks about those of some mails of a folder that `verdicts` has nothing on. */
  async ask(word: string, uids: number[], connection: Connection, source: Source, verdicts: Verdicts): Promise<void> {
    await connection.resume(source.place);
    const unasked = uids.filter((uid) => !verdicts.has(uid));
    const hits = await unlessUnsupported(searchBodies(connection, unasked, [word]));
    // Exchange and Yahoo refuse any search that is not in ASCII, so they are asked for a piece.
    const piece = hits ? word : plainPieceOf(word);
    const found = new Set(
      hits ??
        (piece && piece !== word && await unlessUnsupported(searchBodies(connection, unasked, [piece])) || unasked),
    );
    for (const uid of unasked) verdicts.set(uid, !found.has(uid) ? "miss" : hits ? "hit" : "unsure");
  }

  /** Takes the server's word on some mails of the open folder, lowest UID first, as far as that can be believed. */
  async weigh(
    word: string,
    mails: Indexed[],
    connection: Connection,
    source: Source,
    verdicts: Verdicts,
  ): Promise<void> {
    const [hits, misses] = ["hit", "miss"].map((said) => mails.filter(({ uid }) => verdicts.get(uid) === said));
    const answered = [...hits!, ...misses!];
    // Gmail searches an index of the text as a reader sees it.
    const doubted = new Set(
      connection.hasLabels || answered.length === 0
        ? []
        : await this.#controls.isMeant(connection, source, uidsOf(hits!), uidsOf(misses!))
        ? await this.#mayHaveBeenMissed(word, misses!, connection, source)
        : uidsOf(answered),
    );
    for (const { uid } of hits!) verdicts.set(uid, doubted.has(uid) ? "unsure" : true);
    for (const { uid } of misses!) verdicts.set(uid, doubted.has(uid) ? "unsure" : false);
  }

  /** The mails in which the word may be written in a way that the server does not see through. */
  async #mayHaveBeenMissed(word: string, misses: Indexed[], connection: Connection, source: Source): Promise<number[]> {
    const having = (trait: number): number[] => uidsOf(misses.filter(({ traits }) => traits & trait));
    const { edges, spellings } = entitySpellingsOf(word);
    const near = edges.length > 0 ? await searchBodies(connection, having(TRAIT.html), edges) : [];
    const spelt = await searchBodies(connection, near, spellings);
    const encoded = having(TRAIT.quotedPrintable | TRAIT.base64);
    if (encoded.length === 0 || await this.#controls.decodes(connection, source, encoded)) return spelt;
    const [halves, wrapped] = [halvesOf(word), having(TRAIT.quotedPrintable)];
    const broken = halves.length > 0 ? await searchBodies(connection, wrapped, halves) : wrapped;
    return [...spelt, ...broken, ...having(TRAIT.base64)];
  }
}

function uidsOf(mails: Indexed[]): number[] {
  return mails.map(({ uid }) => uid);
}
