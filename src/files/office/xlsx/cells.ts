import { formatColor } from "numfmt";
import type { Reading } from "../../reading.ts";
import { BLACK, type Colour, isLegible, namedColour, painted, WHITE } from "../colour.ts";
import { struck } from "../markdown.ts";
import { DAYS_1900_TO_1904, formatted, usable } from "../number_format.ts";
import { all, find, type Node } from "../xml.ts";
import type { Look, Styles } from "./styles.ts";

/** A stretch of a cell's text, with its own look if it has one. */
export interface Stretch extends Look {
  text: string;
}

/** What a cell holds. */
export type Value = number | Stretch[];

/** What the sheets of a workbook share. */
export interface Book {
  reading: Reading;
  styles: Styles;
  /** One with no look of its own is kept as bare text, which takes a quarter of the memory. */
  strings: (string | Stretch[])[];
  hasAllStrings: boolean;
  /** Whether days are counted from 1904, as older Macs did, and not from 1900. */
  isFrom1904: boolean;
}

const DAYS_1900_TO_1970 = 25_569;
/** A formula that is short and holds no words, so that it can be shown where it has no stored result. */
const PLAIN_FORMULA = /^[\w$:!,.()+*/^% -]{1,60}$/;

/** Office writes a character that XML forbids as `_x000D_`. */
function unescaped(text: string = ""): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** The stretches of a shared or inline string. Its phonetic guide is not one. */
export function stretchesOf(string: Node | undefined, styles: Styles): Stretch[] {
  const rich = all(string, "r").map((run) => ({
    ...styles.lookOf(find(run, "rPr")),
    text: unescaped(find(run, "t")?.text),
  }));
  return [{ text: unescaped(find(string, "t")?.text) }, ...rich];
}

function sharedString(index: number, { strings, hasAllStrings, reading }: Book): Stretch[] | undefined {
  const string = strings[index];
  if (string !== undefined || hasAllStrings) return typeof string === "string" ? [{ text: string }] : string;
  reading.notes.add(
    "The workbook has too many different texts to read them all. […] stands for one that was not read.",
  );
  return [{ text: "[…]" }];
}

/** What a cell holds, if anything. */
export function valueIn(cell: Node, book: Book): Value | undefined {
  const { styles, reading, isFrom1904 } = book;
  const type = cell.attributes.t ?? "n";
  if (type === "inlineStr") return stretchesOf(find(cell, "is"), styles);
  const stored = find(cell, "v")?.text;
  if (!stored) {
    const formula = find(cell, "f")?.text;
    if (!formula || type === "str") return undefined;
    reading.notes.add("Some formulas were saved without their results, and are shown as formulas.");
    return [{ text: PLAIN_FORMULA.test(formula) ? `=${formula}` : "=…" }];
  }
  if (type === "s") return sharedString(Number(stored), book);
  if (type === "b") return [{ text: stored === "1" ? "TRUE" : "FALSE" }];
  const number = type === "d"
    ? Date.parse(stored.replace(/(T[\d:.]+)$/, "$1Z")) / 86_400_000 + DAYS_1900_TO_1970 -
      (isFrom1904 ? DAYS_1900_TO_1904 : 0)
    : Number(stored);
  return /^[nd]$/.test(type) && Number.isFinite(number) ? number : [{ text: unescaped(stored) }];
}

/** A value's text, whatever its look. */
export function plainText(value: Value): string {
  return typeof value === "number" ? String(value) : value.map(({ text }) => text).join("");
}

/** A number format can set a colour, by name or by its place in the palette. */
function colourFrom(pattern: string, value: number | string, styles: Styles): Colour | undefined {
  if (!pattern.includes("[")) return undefined;
  const colour = formatColor(pattern, value, { throws: false, indexColors: false });
  return typeof colour === "number" ? styles.indexed(colour + 7) : namedColour(colour ?? undefined);
}

/** A cell's text as Excel displays it. What cannot be seen is handed to the reading as hidden. */
export function displayed(value: Value, look: Look, book: Book): string {
  const pattern = usable(look.pattern);
  const whole = typeof value === "number" ? value : plainText(value);
  const back = painted(look.fill, [WHITE]);
  const patternInk = colourFrom(pattern, whole, book.styles);
  const shows = (own: Look): boolean =>
    isLegible(own.points ?? look.points ?? 11, [patternInk ?? own.ink ?? look.ink ?? BLACK], back);

  const stretches: Stretch[] = typeof value === "number" ? [{ text: String(value) }] : value;
  const seen = stretches.filter(shows).map(({ text, isStruck }) => (isStruck ?? look.isStruck) ? struck(text) : text)
    .join("");
  const text = seen === "" ? "" : formatted(pattern, typeof value === "number" ? value : seen, book.isFrom1904);
  // A format that shows nothing for zero hides nothing of note.
  const hidden = text === "" && value !== 0 ? stretches : stretches.filter((stretch) => !shows(stretch));
  if (hidden.length > 0) book.reading.hide(`${plainText(hidden)}\n`);
  return typeof value === "number" && look.isStruck ? struck(text) : text;
}
