import { fold } from "./fold.ts";
import { ASIAN } from "./words/asian.ts";
import { EASTERN_EUROPEAN } from "./words/eastern_european.ts";
import { GERMANIC } from "./words/germanic.ts";
import { Meaning } from "./words/meaning.ts";
import { ROMANCE } from "./words/romance.ts";

/** From a first position to just past the last. */
export interface Span {
  start: number;
  end: number;
}

export interface Word extends Span {
  meaning: number;
}

/** The entries as a tree of letters, so that their number does not add to the time for a text. */
interface Node {
  next: Map<number, Node>;
  entries: { meaning: number; startsWord: boolean; endsWord: boolean }[];
}

const UNSPACED = /[\p{sc=Han}\p{scx=Katakana}\p{sc=Hiragana}\p{sc=Hangul}\p{sc=Thai}]/u;
/** These scripts join articles and prepositions to the front of a word. */
const PREFIXING = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;
const LETTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Devanagari}]/u;

function add(root: Node, entry: string, meaning: number): void {
  const word = entry.replaceAll("*", "");
  let node = root;
  for (let at = 0; at < word.length; at++) {
    const unit = word.charCodeAt(at);
    if (!node.next.has(unit)) node.next.set(unit, { next: new Map(), entries: [] });
    node = node.next.get(unit)!;
  }
  const isSpaced = !UNSPACED.test(word);
  const startsWord = isSpaced && !entry.startsWith("*") && !PREFIXING.test(word);
  node.entries.push({ meaning, startsWord, endsWord: isSpaced && !entry.endsWith("*") });
}

function build(): Node {
  const root: Node = { next: new Map(), entries: [] };
  for (const vocabulary of [...GERMANIC, ...ROMANCE, ...EASTERN_EUROPEAN, ...ASIAN]) {
    for (const [name, list] of Object.entries(vocabulary)) {
      for (const entry of fold(list).split(/,\s*/)) add(root, entry, Meaning[name as keyof typeof Meaning]);
    }
  }
  return root;
}

function isLetter(text: string, at: number): boolean {
  const unit = text.charCodeAt(at);
  return unit >= 0x80 ? LETTER.test(text[at]!) : unit >= 0x61 && unit <= 0x7a;
}

let dictionary: Node | undefined;

/** The known words of a folded text, in order. */
export function wordsIn(folded: string): Word[] {
  dictionary ??= build();
  const text = folded.toLowerCase();
  const words: Word[] = [];
  for (let start = 0; start < text.length; start++) {
    let found = 0;
    let foundEnd = start;
    let node = dictionary.next.get(text.charCodeAt(start));
    for (let end = start + 1; node; node = node.next.get(text.charCodeAt(end++))) {
      for (const { meaning, startsWord, endsWord } of node.entries) {
        if (startsWord && isLetter(text, start - 1) || endsWord && isLetter(text, end)) continue;
        found = end > foundEnd ? meaning : found | meaning;
        foundEnd = end;
      }
    }
    if (found === 0) continue;
    words.push({ meaning: found, start, end: foundEnd });
    start = foundEnd - 1;
  }
  return words;
}
