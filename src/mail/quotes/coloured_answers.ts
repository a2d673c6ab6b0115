// Outlook does not mark quoted lines, so people answer inside them with another pen.
import { BLACK, type Color, difference, legacyColor, parseColor } from "../css/color.ts";
import { parseValues } from "../css/values.ts";
import type { Element, Text } from "../dom.ts";
import { ownStyle } from "../own_style.ts";
import type { HtmlLine } from "./html_lines.ts";
import { hasContent, type Span } from "./line.ts";
import { countPlainWords, hasContact, isFooterText } from "./prose.ts";

/** Colours closer than this, of 255, are the same pen. A colour this close to grey is no pen at all. */
const SAME_PEN = 36;
const ONLY_NAMES = /^\p{Lu}\p{Ll}+(?:,? \p{Lu}\p{Ll}*\.?){1,4}$/u;
const VERDICT = /^(?:ok(?:ay)?|yes|no|done|agreed|correct|confirmed|approved|noted|fixed|ja|nein|oui|non|sí)[.!]?$/i;

/** Where on its line a stroke is. */
type Place = "start" | "middle" | "end";

/** The colour of each element that has been asked for. A link has none, since its colour says nothing of its author. */
type Pens = Map<Element, Color | "link">;

function penOf(element: Element | null, known: Pens): Color | "link" {
  if (!element) return BLACK;
  let pen = known.get(element);
  if (!pen) {
    const outer = element.localName === "a" && element.hasAttribute("href")
      ? "link"
      : penOf(element.parentElement, known);
    const attribute = element.localName === "font" ? legacyColor(element.getAttribute("color") ?? "") : undefined;
    const value = ownStyle(element, "color")[0] ?? parseValues(attribute ?? "")[0];
    pen = outer === "link" ? outer : parseColor(value, outer) ?? outer;
    known.set(element, pen);
  }
  return pen;
}

function isColourful({ r, g, b }: Color): boolean {
  return Math.max(r, g, b) - Math.min(r, g, b) > SAME_PEN;
}

/** A stretch of one line in one pen. */
interface Stroke {
  nodes: Text[];
  text: string;
  pen: Color;
}

function strokesOf(line: HtmlLine, known: Pens): Stroke[] {
  const strokes: Stroke[] = [];
  for (const node of line.nodes) {
    const pen = penOf(node.parentElement, known);
    const last = strokes.at(-1);
    const isNeutral = pen === "link" || !hasContent(node.data);
    if (last && (isNeutral || difference(last.pen, pen) <= SAME_PEN)) {
      last.nodes.push(node);
      last.text += node.data;
    } else if (!isNeutral) strokes.push({ nodes: [node], text: node.data, pen });
  }
  return strokes.map((stroke) => ({ ...stroke, text: stroke.text.replace(/\s+/g, " ").trim() }));
}

/** Colour also stresses a word in mid-sentence and adorns a name in a signature. Neither is an answer. */
function readsAsAnswer({ text }: Stroke, before: string, place: Place): boolean {
  if (ONLY_NAMES.test(text)) return false;
  if (/^[[<]\p{L}|\?$/u.test(text) || before.endsWith("?") || VERDICT.test(text)) return true;
  const followsSentence = /[.!]$/.test(before);
  const isSentence = /[.!]$/.test(text);
  const plainWords = countPlainWords(text);
  if (place === "middle") return followsSentence && isSentence;
  if (place === "start") return plainWords >= (isSentence ? 1 : 2);
  const isSetOff = /^[-–—(>]/.test(text) || /[-–—>]$/.test(before) || (/^\p{Lu}/u.test(text) && plainWords > 0);
  return followsSentence || isSetOff;
}

/** The texts in `mail` that are written in another colour than its own words, and read as answers to them. */
export function findColouredAnswers(lines: readonly HtmlLine[], mail: Span): Text[] {
  const known: Pens = new Map();
  const filled = lines.slice(mail.start, mail.end).filter((line) => hasContent(line.text) && !isFooterText(line));
  const opening = lines.find((line) => hasContent(line.text));
  const ownPen = (opening && strokesOf(opening, known)[0]?.pen) ?? BLACK;
  const answers: Text[] = [];
  let authorsPen: Color | undefined;
  let before = "";
  for (const line of filled) {
    if (line.literal || (line.cited && line.depth > filled[0]!.depth)) continue;
    const strokes = strokesOf(line, known);
    strokes.forEach((stroke, index) => {
      authorsPen ??= stroke.pen;
      const isOtherPen = difference(stroke.pen, authorsPen) > SAME_PEN &&
        (isColourful(stroke.pen) || (isColourful(authorsPen) && difference(stroke.pen, ownPen) <= SAME_PEN));
      const place = index === 0 ? "start" : index === strokes.length - 1 ? "end" : "middle";
      const isDetail = hasContact(line) && countPlainWords(stroke.text) < 3;
      if (isOtherPen && !isDetail && readsAsAnswer(stroke, before, place)) {
        for (const node of stroke.nodes) answers.push(node);
      }
      before = stroke.text;
    });
  }
  return answers;
}
