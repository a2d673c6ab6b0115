import type { Element } from "../dom.ts";
import type { Appearances } from "../visibility/appearance.ts";

/** How items are labelled, as the `type` attribute spells it, or "-" for bullets. */
type Numbering = "1" | "a" | "A" | "i" | "I" | "-";

const NUMBERING_BY_STYLE = new Map(Object.entries<Numbering>({
  "decimal": "1",
  "decimal-leading-zero": "1",
  "lower-alpha": "a",
  "lower-latin": "a",
  "upper-alpha": "A",
  "upper-latin": "A",
  "lower-roman": "i",
  "upper-roman": "I",
  "disc": "-",
  "circle": "-",
  "square": "-",
  "none": "-",
}));
const ROMAN_DIGITS = Object.entries(
  { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 },
);
const MAX_ROMAN = 3999;

function inLetters(number: number): string {
  if (number === 0) return "";
  return inLetters(Math.floor((number - 1) / 26)) + "abcdefghijklmnopqrstuvwxyz"[(number - 1) % 26];
}

function inRoman(number: number): string {
  const digit = ROMAN_DIGITS.find(([, worth]) => worth <= number);
  return digit ? digit[0] + inRoman(number - digit[1]) : "";
}

/** A browser falls back to digits for a number that letters cannot spell. */
function spell(number: number, numbering: Numbering): string {
  const lower = numbering.toLowerCase();
  let label = String(number);
  if (lower === "a" && number > 0) label = inLetters(number);
  if (lower === "i" && number > 0 && number <= MAX_ROMAN) label = inRoman(number);
  return numbering === lower ? label : label.toUpperCase();
}

function numberingOf(element: Element, appearances: Appearances): Numbering | undefined {
  const styled = NUMBERING_BY_STYLE.get(appearances.get(element)?.listStyle ?? "");
  if (styled) return styled;
  const type = element.getAttribute("type") ?? "";
  return /^[1aAiI]$/.test(type) ? type as Numbering : undefined;
}

function integerIn(element: Element, attribute: string): number | undefined {
  const number = parseInt(element.getAttribute(attribute)?.slice(0, 9) ?? "");
  return Number.isNaN(number) ? undefined : number;
}

function countItems(list: Element): number {
  let count = 0;
  for (let child = list.firstElementChild; child; child = child.nextElementSibling) {
    if (child.localName === "li") count++;
  }
  return count;
}

/** Labels the items of one list as a browser does, since the text may say "option b" or "clause iv". */
export class ListLabels {
  readonly #numbering: Numbering;
  readonly #appearances: Appearances;
  readonly #step: number;
  #next: number;

  constructor(list: Element, appearances: Appearances) {
    this.#appearances = appearances;
    const isReversed = list.hasAttribute("reversed");
    this.#numbering = numberingOf(list, appearances) ?? (list.localName === "ol" ? "1" : "-");
    this.#step = isReversed ? -1 : 1;
    this.#next = integerIn(list, "start") ?? (isReversed ? countItems(list) : 1);
  }

  /** What `item`, the next in the list, starts with. */
  take(item: Element): string {
    const number = integerIn(item, "value") ?? this.#next;
    this.#next = number + this.#step;
    const numbering = numberingOf(item, this.#appearances) ?? this.#numbering;
    return numbering === "-" ? "- " : `${spell(number, numbering)}. `;
  }
}
