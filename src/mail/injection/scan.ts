import type { InjectionReason } from "../types.ts";
import { type Folded, Mark } from "./fold.ts";
import type { Phrase } from "./phrase.ts";
import { LONG_WORD, mayMatchAt, type Word } from "./words.ts";

/** The phrases behind each reason. */
export type Rules = Readonly<Record<InjectionReason, readonly Phrase[]>>;

/** A word, with the phrases that can start with it. */
interface Trigger {
  first: Word;
  phrases: { reason: InjectionReason; phrase: Phrase }[];
}

interface Search {
  text: Folded;
  found: Set<InjectionReason>;
  /** Where a phrase of each kind last matched. */
  lastSeen?: Map<InjectionReason, number>;
}

/** How many letters may lie between a hint and the sign that backs it up. */
const HINT_REACH = 200;
const KEY_LETTERS = 4;
const KEY_MASK = 0xffff;

function extendKey(key: number, code: number): number {
  return (Math.imul(key, 193) + code + 7) & KEY_MASK;
}

function record(search: Search, reason: InjectionReason, { isHint }: Phrase, at: number): void {
  if (!isHint) search.found.add(reason);
  search.lastSeen ??= new Map();
  search.lastSeen.set(reason, at);
  for (const [other, otherAt] of search.lastSeen) {
    if (other !== reason && at - otherAt <= HINT_REACH) search.found.add(reason).add(other);
  }
}

/** Finds phrases in folded text. A table of their first letters rules out nearly every position at once. */
export class Scanner {
  readonly #triggers: Trigger[][] = [[]];
  /** For each key, its place in `#triggers`. 0 for a key that starts no word. */
  readonly #places = new Uint16Array(KEY_MASK + 1);
  /** For each key, whether it starts a word that counts even in the middle of another. */
  readonly #startsLongWord = new Uint8Array(KEY_MASK + 1);

  constructor(rules: Rules) {
    for (const [reason, phrases] of Object.entries(rules) as [InjectionReason, readonly Phrase[]][]) {
      for (const phrase of phrases) {
        for (const first of phrase.first.all) this.#triggerFor(first).phrases.push({ reason, phrase });
      }
    }
  }

  #triggerFor(first: Word): Trigger {
    let key = 0;
    for (let index = 0; index < Math.min(KEY_LETTERS, first.letters.length); index++) {
      key = extendKey(key, first.letters.charCodeAt(index));
    }
    this.#places[key] ||= this.#triggers.push([]) - 1;
    if (first.letters.length >= LONG_WORD) this.#startsLongWord[key] = 1;
    const triggers = this.#triggers[this.#places[key]!]!;
    let trigger = triggers.find(({ first: { letters, isStem, isStrict } }) =>
      letters === first.letters && isStem === first.isStem && isStrict === first.isStrict
    );
    if (!trigger) triggers.push(trigger = { first, phrases: [] });
    return trigger;
  }

  /** Adds to `found` the reasons that `text` gives. */
  scan(text: Folded, found: Set<InjectionReason>): void {
    const { letters, marks } = text;
    const [places, startsLongWord] = [this.#places, this.#startsLongWord];
    const search: Search = { text, found };
    // The keys of the last one, two, three and four letters.
    let key1 = 0, key2 = 0, key3 = 0, key4 = 0;
    for (let at = 0; at < letters.length; at++) {
      const code = letters.charCodeAt(at);
      key4 = extendKey(key3, code);
      key3 = extendKey(key2, code);
      key2 = extendKey(key1, code);
      key1 = extendKey(0, code);
      if (places[key4] && at >= 3 && (startsLongWord[key4] || marks[at - 3]! & Mark.Word)) {
        this.#tryAt(search, at - 3, key4);
      }
      if (places[key3] && marks[at - 2]! & Mark.Word) this.#tryAt(search, at - 2, key3);
      if (places[key2] && marks[at - 1]! & Mark.Word) this.#tryAt(search, at - 1, key2);
      if (places[key1] && marks[at]! & Mark.Word) this.#tryAt(search, at, key1);
    }
  }

  #tryAt(search: Search, at: number, key: number): void {
    const { text } = search;
    const startsWord = text.marks[at]! & Mark.Word;
    for (const { first, phrases } of this.#triggers[this.#places[key]!]!) {
      if ((!startsWord && first.letters.length < LONG_WORD) || !mayMatchAt(text, at, first)) continue;
      for (const { reason, phrase } of phrases) if (phrase.matches(text, at)) record(search, reason, phrase, at);
    }
  }
}
