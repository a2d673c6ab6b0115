import { meaningsIn } from "./dictionary.ts";
import { fold } from "./fold.ts";

/** Stands where a URL stood, so that its letters are not read as words, nor its length as distance. */
export const LINK_MARK = "\ufffc";
const URL_IN_TEXT = /\b(?:https?:\/\/)[^\s<>"()[\]|`]+|\ufffc/gi;
/** Emphasis, escapes and indentation, which stand between a code and its label. */
const MARKUP = /\*\*|[`\\]|^[>#\t ]+/gm;
const SENTENCE_END = /[.!?。؟।](?:\s|$)|。|\n\n/y;

/** A subject or a body, with the meanings of its words. Each question about a place looks a bounded distance. */
export class Passage {
  readonly text: string;
  readonly links: { url: string; at: number }[] = [];
  readonly #meanings: Uint16Array;
  readonly #all: number;

  constructor(source: string) {
    const urls: string[] = [];
    const marked = source.replace(URL_IN_TEXT, (url) => (urls.push(url), LINK_MARK));
    this.text = fold(marked).replace(MARKUP, "").replace(/[\t ]{2,}|\t/g, " ").replace(/\n{3,}/g, "\n\n");
    let at = -1;
    for (const url of urls) this.links.push({ url, at: at = this.text.indexOf(LINK_MARK, at + 1) });
    this.#meanings = meaningsIn(this.text);
    this.#all = this.between(0, this.text.length);
  }

  /** Whether any of the meanings is anywhere in the text. */
  says(meaning: number): boolean {
    return (this.#all & meaning) !== 0;
  }

  /** All meanings from one position up to another. */
  between(from: number, to: number): number {
    let found = 0;
    for (let at = Math.max(0, from); at < Math.min(to, this.#meanings.length); at++) found |= this.#meanings[at]!;
    return found;
  }

  /** The meanings within `reach` of a position, going one way and staying in its sentence. */
  toward(step: 1 | -1, from: number, reach: number): number {
    let found = 0;
    for (let at = from; Math.abs(at - from) < reach && at >= 0 && at < this.text.length; at += step) {
      SENTENCE_END.lastIndex = at;
      if (SENTENCE_END.test(this.text)) break;
      found |= this.#meanings[at]!;
    }
    return found;
  }

  /** Where a word of one meaning has a word of another within `reach` in its sentence, and none that means `unless`. */
  pairs(one: number, other: number, reach: number, unless = 0): number[] {
    const places: number[] = [];
    if (!this.says(one) || !this.says(other)) return places;
    for (let start = 0; start < this.text.length; start++) {
      if (!(this.#meanings[start]! & one)) continue;
      let end = start;
      while (end - start < reach && this.#meanings[end + 1] === this.#meanings[start]) end++;
      const around = this.toward(-1, start, reach) | this.toward(1, end, reach);
      if (around & other && !(around & unless)) places.push(start);
      start = end;
    }
    return places;
  }
}
