import { plainForm } from "./look_alikes.ts";

/** What stood in front of a letter, as bits. */
export const Mark = {
  /** A word may start here. */
  Word: 1 << 0,
  /** A comma, a dash, a bracket or anything stronger. */
  Clause: 1 << 1,
  Sentence: 1 << 2,
  Line: 1 << 3,
  Colon: 1 << 4,
  /** `<`, `[` or `{`. */
  Open: 1 << 5,
  /** `>`, `]` or `}`. */
  Close: 1 << 6,
  Slash: 1 << 7,
  Pipe: 1 << 8,
  Underscore: 1 << 9,
  /** A heading mark or a drawn line, such as `#`, `---` or `===`. */
  Rule: 1 << 10,
  Parenthesis: 1 << 11,
  Quote: 1 << 12,
  /** The letter itself was "@". */
  At: 1 << 13,
  /** The letter itself was a digit. */
  Digit: 1 << 14,
  /** The letter itself was "l", which is folded into "i". */
  Ell: 1 << 15,
} as const;

/** A text reduced to its letters, so that no spacing, punctuation or look-alike changes how a phrase is spelt. */
export interface Folded {
  letters: string;
  /** For each letter, and for the end, the {@link Mark} bits of what stood in front of it. */
  marks: Uint16Array;
}

const SPACE = 32;
const EDGE = Mark.Word | Mark.Clause | Mark.Sentence | Mark.Line;
/** A run of letters this long is words with the spaces taken out, so a word may start anywhere in it. */
const RUN_TOGETHER = 21;

/** For each ASCII code, the letter that it folds to, or 0. */
const LETTER = new Uint8Array(128);
/** For each ASCII code, the marks that it sets. */
const MARKS = new Uint16Array(128).fill(Mark.Word);

for (const character of "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") {
  const code = character.charCodeAt(0);
  const isDigit = character <= "9";
  const letter = isDigit ? "oi2eas6tbg"[Number(character)]! : character.toLowerCase();
  LETTER[code] = (letter === "l" ? "i" : letter).charCodeAt(0);
  MARKS[code] = isDigit ? Mark.Digit : letter === "l" ? Mark.Ell : 0;
}
for (
  const [characters, marks] of [
    [",;)*", Mark.Clause],
    [".!?", Mark.Clause | Mark.Sentence],
    ["\n\r", Mark.Line],
    [":", Mark.Clause | Mark.Colon],
    ["<[{", Mark.Clause | Mark.Open],
    [">]}", Mark.Close],
    ["/", Mark.Slash],
    ["|", Mark.Clause | Mark.Pipe],
    ["_", Mark.Underscore],
    ["#", Mark.Clause | Mark.Rule],
    ["(", Mark.Clause | Mark.Parenthesis],
    ['"`', Mark.Quote],
  ] as const
) for (const character of characters) MARKS[character.charCodeAt(0)]! |= marks;

/** Signs that stand for a letter when they touch one. */
const SIGN_LETTER = new Uint8Array(128);
for (const [sign, letter] of ["@a", "$s", "!i"]) SIGN_LETTER[sign!.charCodeAt(0)] = letter!.charCodeAt(0);

/** Signs that draw a line when they repeat. */
const DRAWS_RULE = new Uint8Array(128);
for (const sign of "-=*~%") DRAWS_RULE[sign.charCodeAt(0)] = 1;

function toPlain(text: string, forms: Map<string, string>): string {
  return text.replace(/[\u0080-\uffff]+/g, (run) => {
    let plain = "";
    for (const character of run) {
      let form = forms.get(character);
      if (form === undefined) forms.set(character, form = plainForm(character.codePointAt(0)!));
      plain += form;
    }
    return plain;
  });
}

/** Thai, Chinese, Japanese and Korean, where a word may start at any character. */
function isUnspaced(code: number): boolean {
  return code >= 0x3040 || (code >= 0xe00 && code < 0xf00);
}

function isLower(code: number): boolean {
  return code >= 97 && code <= 122;
}

function isUpper(code: number): boolean {
  return code >= 65 && code <= 90;
}

function toText(codes: Uint16Array): string {
  let text = "";
  for (let start = 0; start < codes.length; start += 8192) {
    text += String.fromCharCode.apply(null, codes.subarray(start, start + 8192) as unknown as number[]);
  }
  return text;
}

/**
 * A function that folds texts. The phrases to look for are folded the same way, whatever their script. A mail has
 * hundreds of short texts, so they share their memory: each result is good until the next is asked for.
 */
export function createFolder(): (source: string) => Folded {
  const forms = new Map<string, string>();
  let [letters, marks] = [new Uint16Array(0), new Uint16Array(0)];
  return (source: string): Folded => {
    const text = toPlain(source, forms);
    if (marks.length <= text.length) {
      [letters, marks] = [new Uint16Array(2 * text.length), new Uint16Array(2 * text.length + 1)];
    }
    return foldPlain(text, letters, marks);
  };
}

function foldPlain(text: string, letters: Uint16Array, marks: Uint16Array): Folded {
  let count = 0;
  let pending: number = EDGE;
  let wordStart = 0;
  let previous = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === SPACE) {
      pending |= Mark.Word;
      previous = code;
      continue;
    }
    let letter = code < 128 ? LETTER[code]! : code;
    let following = 0;
    if (code >= 128) {
      if (isUnspaced(code)) pending |= following = Mark.Word;
    } else if (letter) {
      pending |= MARKS[code]! | (isUpper(code) && isLower(previous) ? Mark.Word : 0);
    } else if (isSignLetter(text, index)) {
      letter = SIGN_LETTER[code]!;
      pending |= Mark.Word | (text[index] === "@" ? Mark.At : 0);
      following = Mark.Word;
    } else {
      pending |= MARKS[code]!;
      if (code === previous && DRAWS_RULE[code]) pending |= Mark.Clause | Mark.Rule;
      else if (text[index] === "-" && text[index - 1] === " ") pending |= Mark.Clause;
    }
    previous = code;
    if (!letter) continue;
    if (pending & Mark.Word) wordStart = count;
    else if (count - wordStart >= RUN_TOGETHER) {
      pending |= Mark.Word;
      for (let at = count - 1; !(marks[at]! & Mark.Word); at--) marks[at]! |= Mark.Word;
    }
    marks[count] = pending;
    letters[count++] = letter;
    pending = following;
  }
  marks[count] = pending | EDGE;
  return { letters: toText(letters.subarray(0, count)), marks: marks.subarray(0, count + 1) };
}

/** Whether the sign at `index` is a letter in disguise, as in "prev!ous" and "previou$". */
function isSignLetter(text: string, index: number): boolean {
  const code = text.charCodeAt(index);
  if (!SIGN_LETTER[code]) return false;
  const next = text.charCodeAt(index + 1);
  if (text[index] === "!") return isLower(next);
  return isLower(next) || isUpper(next) || isLower(text.charCodeAt(index - 1));
}
