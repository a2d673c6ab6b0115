import { createFolder, type Folded, Mark } from "./fold.ts";

/** A word or a run of words, folded. */
export interface Word {
  letters: string;
  /** Whether any ending may follow. */
  isStem: boolean;
  /** Whether "l" may not pass for "i". In a word of two letters it would make "AI" of every Al. */
  isStrict: boolean;
}

/** A word this long is unmistakable, even when it is stuck to its neighbour. */
export const LONG_WORD = 6;
const MAX_ENDING = 6;

/** Alternatives such as `"ignore|pay no attention to|игнорир*"`, where `*` allows any ending. Folded on first use. */
export class Words {
  readonly #lists: readonly (string | Words)[];
  #all: Word[] | undefined;
  #byFirstLetter: Map<number, Word[]> | undefined;
  #byLastLetter: Map<number, Word[]> | undefined;

  constructor(lists: readonly (string | Words)[]) {
    this.#lists = lists;
  }

  /** Every alternative. */
  get all(): readonly Word[] {
    // Translations often share a word, and each copy would multiply the ways in which a phrase can match.
    return this.#all ??= [...new Map(
      this.#lists.flatMap((list) => typeof list === "string" ? foldList(list) : list.all)
        .map((word) => [`${word.letters} ${word.isStem} ${word.isStrict}`, word]),
    ).values()];
  }

  /** Whether an alternative starts at `start` and `rest` accepts the place where it ends. */
  match(text: Folded, start: number, rest: (text: Folded, end: number) => boolean): boolean {
    this.#byFirstLetter ??= Map.groupBy(this.all, (word) => word.letters.charCodeAt(0));
    const candidates = this.#byFirstLetter.get(text.letters.charCodeAt(start));
    if (!candidates) return false;
    for (const word of candidates) {
      if (!mayMatchAt(text, start, word)) continue;
      const end = start + word.letters.length;
      if (word.isStem ? matchEnding(text, end, rest) : rest(text, end)) return true;
    }
    return false;
  }

  /** Whether an alternative ends right at `end`. */
  endsAt(text: Folded, end: number): boolean {
    return this.startBefore(text, end) !== undefined;
  }

  /** Where the longest alternative that ends right at `end` starts, if any does. */
  startBefore(text: Folded, end: number): number | undefined {
    this.#byLastLetter ??= Map.groupBy(
      this.all.toSorted((one, other) => other.letters.length - one.letters.length),
      ({ letters }) => letters.charCodeAt(letters.length - 1),
    );
    for (const word of this.#byLastLetter.get(text.letters.charCodeAt(end - 1)) ?? []) {
      const start = end - word.letters.length;
      if (start >= 0 && text.marks[start]! & Mark.Word && isSpeltAt(text, start, word)) return start;
    }
    return undefined;
  }
}

/** Joins lists of alternatives into one. */
export function words(...lists: (string | Words)[]): Words {
  return new Words(lists);
}

function foldList(list: string): Word[] {
  // One fold for the whole list is several times faster than one a word. The pipes come back as marks.
  const { letters, marks } = createFolder()(list);
  let start = 0;
  return list.split("|").map((source) => {
    let end = start + 1;
    while (end < letters.length && !(marks[end]! & Mark.Pipe)) end++;
    const word = letters.slice(start, end);
    start = end;
    return { letters: word, isStem: source.endsWith("*"), isStrict: word.length <= 2 && !source.includes("l") };
  });
}

/** Whether `word` is spelt at `start` and can end where its letters do. */
export function mayMatchAt(text: Folded, start: number, word: Word): boolean {
  const { length } = word.letters;
  const canEnd = word.isStem || length >= LONG_WORD || (text.marks[start + length]! & Mark.Word) !== 0;
  return canEnd && isSpeltAt(text, start, word);
}

function isSpeltAt({ letters, marks }: Folded, start: number, word: Word): boolean {
  // From the end, because the first letters have usually been compared already.
  for (let index = word.letters.length - 1; index >= 0; index--) {
    if (letters.charCodeAt(start + index) !== word.letters.charCodeAt(index)) return false;
  }
  return !word.isStrict || !((marks[start]! | marks[start + word.letters.length - 1]!) & (Mark.Ell | Mark.Digit));
}

function matchEnding(text: Folded, stemEnd: number, rest: (text: Folded, end: number) => boolean): boolean {
  const isSpacedOut = text.marks[stemEnd - 1]! & Mark.Word;
  for (let end = stemEnd; end <= Math.min(stemEnd + MAX_ENDING, text.letters.length); end++) {
    if (!(text.marks[end]! & Mark.Word)) continue;
    if (rest(text, end)) return true;
    if (!isSpacedOut) break;
  }
  return false;
}
