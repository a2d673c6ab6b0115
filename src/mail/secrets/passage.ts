import { type Span, type Word, wordsIn } from "./dictionary.ts";
import { fold } from "./fold.ts";

/** Stands where a URL stood, so that its letters are not read as words, nor its length as distance. */
const LINK_MARK = "\ufffc";
const URL_IN_TEXT = /https?:\/\/[^\s<>"()[\]|`]+|\ufffc/gi;
/** Emphasis, escapes, indentation and the rule of a table, which stand between a code and its label. */
const MARKUP = /\*\*|[`\\]|^[-:|\t ]+$|^[>#\t ]+/gm;
/** A paragraph that ends in a colon goes on in the next. */
const SENTENCE_END = /[.!?؟।](?=\s)|。|(?<!:)\n(?=\n)/g;

/** A subject or a body, with the meanings of its words. Each question about a place looks a bounded distance. */
export class Passage {
  readonly text: string;
  readonly links: { url: string; at: number }[] = [];
  readonly #words: Word[];
  readonly #meanings: Uint16Array;
  readonly #endsSentence: Uint8Array;
  #all = 0;

  constructor(source: string) {
    const urls: string[] = [];
    const marked = source.replace(URL_IN_TEXT, (url) => (urls.push(url), LINK_MARK));
    this.text = fold(marked).replace(MARKUP, "").replace(/[\t ]{2,}|\t/g, " ").replace(/\n{3,}/g, "\n\n");
    let at = -1;
    for (const url of urls) this.links.push({ url, at: at = this.text.indexOf(LINK_MARK, at + 1) });
    this.#endsSentence = new Uint8Array(this.text.length);
    for (const { index } of this.text.matchAll(SENTENCE_END)) this.#endsSentence[index] = 1;
    this.#words = wordsIn(this.text);
    this.#meanings = new Uint16Array(this.text.length);
    for (const { meaning, start, end } of this.#words) {
      this.#meanings.fill(meaning, start, end);
      this.#all |= meaning;
    }
  }

  /** Whether any of the meanings is anywhere in the text. */
  says(meaning: number): boolean {
    return (this.#all & meaning) !== 0;
  }

  words(meaning: number): Word[] {
    return this.#words.filter((word) => word.meaning & meaning);
  }

  /** All meanings from one position up to another. */
  between(from: number, to: number): number {
    let found = 0;
    for (let at = Math.max(0, from); at < Math.min(to, this.text.length); at++) found |= this.#meanings[at]!;
    return found;
  }

  /** The part of its sentence that lies within `reach` of a span. */
  sentence(span: Span, reach: number): Span {
    let { start, end } = span;
    while (start > span.start - reach && this.#endsSentence[start - 1] === 0) start--;
    while (end < span.end + reach && this.#endsSentence[end] === 0) end++;
    return { start, end };
  }

  /** The meanings within `reach` of a span in its sentence, its own included. */
  around(span: Span, reach: number): number {
    const { start, end } = this.sentence(span, reach);
    return this.between(start, end);
  }

  /** The words of one meaning that have another within `reach` in their sentence. */
  pairs(one: number, other: number, reach: number): Word[] {
    return this.says(other) ? this.words(one).filter((word) => this.around(word, reach) & other) : [];
  }

  /** The text just before a position. */
  before(at: number, length: number): string {
    return this.text.slice(Math.max(0, at - length), at);
  }
}
