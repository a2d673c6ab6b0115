import type { InjectionReason } from "../types.ts";
import { type Folded, Mark } from "./fold.ts";
import type { Phrase } from "./phrase.ts";
import { LONG_WORD } from "./words.ts";

/** The phrases behind each reason. */
export type Rules = Readonly<Record<InjectionReason, readonly Phrase[]>>;

interface Trigger {
  letters: string;
  reason: InjectionReason;
  phrase: Phrase;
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
      for (const phrase of phrases) for (const { letters } of phrase.first.all) this.#add({ letters, reason, phrase });
    }
  }

  #add(trigger: Trigger): void {
    let key = 0;
    for (let index = 0; index < Math.min(KEY_LETTERS, trigger.letters.length); index++) {
      key = extendKey(key, trigger.letters.charCodeAt(index));
    }
    if (this.#hasTrigger[key]) this.#triggers.get(key)!.push(trigger);
    else this.#triggers.set(key, [trigger]);
    this.#hasTrigger[key] = 1;
  }

  /** Adds to `found` the reasons that `text` gives. */
  scan(text: Folded, found: Set<InjectionReason>): void {
    const { letters, marks } = text;
    const lastSeen = new Map<InjectionReason, number>();
    for (let at = 0; at < letters.length; at++) {
      const startsWord = marks[at]! & Mark.Word;
      for (let length = 1, key = 0; length <= KEY_LETTERS && at + length <= letters.length; length++) {
        key = extendKey(key, letters.charCodeAt(at + length - 1));
        if (!this.#hasTrigger[key] || (!startsWord && length < KEY_LETTERS)) continue;
        for (const { letters: first, reason, phrase } of this.#triggers.get(key)!) {
          if ((!startsWord && first.length < LONG_WORD) || !letters.startsWith(first, at)) continue;
          if (!phrase.matches(text, at)) continue;
          if (!phrase.isHint) found.add(reason);
          lastSeen.set(reason, at);
          for (const [other, otherAt] of lastSeen) {
            if (other !== reason && at - otherAt <= HINT_REACH) found.add(reason).add(other);
          }
        }
      }
    }
  }
}
