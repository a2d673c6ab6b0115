import type { InjectionReason } from "../types.ts";
import { type Folded, Mark } from "./fold.ts";
import type { Phrase } from "./phrase.ts";
import { LONG_WORD, mayMatchAt, type Word } from "./words.ts";

/** The phrases behind each reason. */
export type Rules = Readonly<Record<InjectionReason, readonly Phrase[]>>;

interface Trigger {
  first: Word;
  reason: InjectionReason;
  phrase: Phrase;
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

/** Finds phrases in folded text. A table of their first letters rules out nearly every position at once. */
export class Scanner {
  readonly #triggers = new Map<number, Trigger[]>();
  readonly #hasTrigger = new Uint8Array(KEY_MASK + 1);

  constructor(rules: Rules) {
    for (const [reason, phrases] of Object.entries(rules) as [InjectionReason, readonly Phrase[]][]) {
      for (const phrase of phrases) for (const first of phrase.first.all) this.#add({ first, reason, phrase });
    }
  }

  #add(trigger: Trigger): void {
    let key = 0;
    for (let index = 0; index < Math.min(KEY_LETTERS, trigger.first.letters.length); index++) {
      key = extendKey(key, trigger.first.letters.charCodeAt(index));
    }
    if (this.#hasTrigger[key]) this.#triggers.get(key)!.push(trigger);
    else this.#triggers.set(key, [trigger]);
    this.#hasTrigger[key] = 1;
  }

  /** Adds to `found` the reasons that `text` gives. */
  scan(text: Folded, found: Set<InjectionReason>): void {
    const { letters, marks } = text;
    const hasTrigger = this.#hasTrigger;
    const search: Search = { text, found };
    // The keys of the last one, two, three and four letters.
    let key1 = 0, key2 = 0, key3 = 0, key4 = 0;
    for (let at = 0; at < letters.length; at++) {
      const code = letters.charCodeAt(at);
      key4 = extendKey(key3, code);
      key3 = extendKey(key2, code);
      key2 = extendKey(key1, code);
      key1 = extendKey(0, code);
      if (hasTrigger[key4] && at >= 3) this.#tryAt(search, at - 3, key4);
      if (hasTrigger[key3] && marks[at - 2]! & Mark.Word) this.#tryAt(search, at - 2, key3);
      if (hasTrigger[key2] && marks[at - 1]! & Mark.Word) this.#tryAt(search, at - 1, key2);
      if (hasTrigger[key1] && marks[at]! & Mark.Word) this.#tryAt(search, at, key1);
    }
  }

  #tryAt(search: Search, at: number, key: number): void {
    const { text, found } = search;
    const startsWord = text.marks[at]! & Mark.Word;
    for (const { first, reason, phrase } of this.#triggers.get(key)!) {
      if (!startsWord && first.letters.length < LONG_WORD) continue;
      if (!mayMatchAt(text, at, first) || !phrase.matches(text, at)) continue;
      if (!phrase.isHint) found.add(reason);
      search.lastSeen ??= new Map();
      search.lastSeen.set(reason, at);
      for (const [other, otherAt] of search.lastSeen) {
        if (other !== reason && at - otherAt <= HINT_REACH) found.add(reason).add(other);
      }
    }
  }
}
