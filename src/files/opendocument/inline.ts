import { fromHex, isLegible, painted } from "../office/colour.ts";
import { NARROWEST } from "../office/docx/styles.ts";
import { linked, struck, webAddress } from "../office/markdown.ts";
import type { Node } from "../office/xml.ts";
import { isHiddenNow } from "./conditions.ts";
import { type Scope, wordsIn } from "./scope.ts";
import { overlaid, points, type Properties, shareOf } from "./styles.ts";

export const USUAL_POINTS = 12;
/** The size of raised or lowered type that gives none. */
const RAISED_SIZE = "58%";
/** The elements that draw something. */
export const SHAPE =
  /^(?:frame|g|custom-shape|rect|ellipse|circle|polygon|regular-polygon|polyline|path|line|connector|caption|measure)$/;
/** Elements whose content is never displayed. */
const UNSHOWN = /^(?:ruby-text|script|binary-data|event-listeners|number)$/;
const CHARACTERS = new Map([["s", " "], ["tab", "\t"], ["line-break", "\n"]]);
/** Type has three sizes, and a letter's script decides which of them counts. */
const SCRIPTS: [RegExp, string][] = [
  [/[0-9A-Za-z\u00c0-\u052f]/, "font-size"],
  [/[\u0590-\u0fff]/, "font-size-complex"],
  [/[\u2e80-\ud7ff]/, "font-size-asian"],
];

function isSwitchedOff({ display }: Properties): boolean {
  return display === "none" || display === "condition";
}

/** Whether text in this look can be read where `scope` is. */
export function shows(text: string, look: Properties, { back, automaticInk }: Scope): boolean {
  if (isSwitchedOff(look)) return false;
  const sizes = SCRIPTS.filter(([script]) => script.test(text)).map(([, name]) => look[name] ?? look["font-size"]);
  const size = Math.min(
    ...(sizes.length > 0 ? sizes : [look["font-size"]]).map((each = "100%") =>
      each.endsWith("%") ? USUAL_POINTS * shareOf(each) : points(each)
    ),
  );
  const [rise = "0%", scale = parseFloat(rise) === 0 ? "100%" : RAISED_SIZE] = look["text-position"]?.split(" ") ?? [];
  // Half the size is about a letter's width.
  if (shareOf(look["text-scale"]) + (points(look["letter-spacing"]) || 0) / (size / 2) < NARROWEST) return false;
  const colour = look["use-window-font-color"] === "true" ? undefined : fromHex(look.color);
  const highlight = fromHex(look["background-color"]);
  const a = shareOf(look.opacity);
  const ink = colour ? [{ ...colour, a }] : highlight ? "unknown" : automaticInk ?? "unknown";
  return isLegible(size * shareOf(scale), ink, painted(highlight && [highlight], back));
}

function runText(raw: string, look: Properties, scope: Scope): string {
  const text = raw.replace(/[ \t\r\n]+/g, " ");
  if (text.trim() === "") return text;
  if (scope.deletions.open.size > 0 || !shows(text, look, scope)) {
    scope.reading.hide(text);
    return "";
  }
  if ((look["text-line-through-style"] ?? "none") !== "none") return struck(text);
  // A raised digit would otherwise become one more digit of a number before it.
  return /^\d/.test(text) && /^(?:super|[1-9])/.test(look["text-position"] ?? "") ? `^${text}` : text;
}

function markFor(note: Node, isInSight: boolean, { notes, reading }: Scope): string {
  if (notes && isInSight) {
    const mark = `[^${notes.length + 1}]`;
    notes.push({ note, mark });
    return mark;
  }
  if (isInSight) {
    reading.judge(wordsIn(note));
    reading.notes.add("The file has comments, which are not shown.");
  } else reading.hide(wordsIn(note));
  return "";
}

function childText(node: Node, look: Properties, scope: Scope, shapes: Node[]): string {
  const { name, attributes } = node;
  const { reading, deletions, styles } = scope;
  if (name === "") return runText(node.text, look, scope);
  if (CHARACTERS.has(name)) {
    // So that hidden words stay apart for the flag.
    if (!shows("", look, scope)) reading.hide(" ");
    return CHARACTERS.get(name)!;
  }
  trackDeletion(node, scope);
  if (name === "control") reading.notes.add("The file has form fields, which are not shown.");
  const isThere = !isSwitchedOff(look) && deletions.open.size === 0;
  if (name === "note" || name === "annotation") {
    return markFor(node, isThere && (name === "annotation" || shows("1", look, scope)), scope);
  }
  if (SHAPE.test(name) && isThere) {
    shapes.push(node);
    return "";
  }
  const isOff = attributes.display === "none" || (name === "hidden-text" && isHiddenNow(node));
  if (SHAPE.test(name) || isOff) reading.hide(wordsIn(node) || (attributes["string-value"] ?? ""));
  if (UNSHOWN.test(name)) reading.judge(wordsIn(node));
  if (SHAPE.test(name) || isOff || UNSHOWN.test(name)) return "";
  const names = [...attributes["class-names"]?.split(" ", 10) ?? [], attributes["style-name"]];
  const text = inlineText(
    node,
    names.reduce((under, each) => overlaid(under, styles.of("text", each)), look),
    scope,
    shapes,
  );
  return name === "a" ? linked(text, webAddress(attributes.href)) : text;
}

/** Takes note of where a tracked deletion starts or ends, for files that leave its text in place. */
export function trackDeletion({ name, attributes: { "change-id": id } }: Node, { deletions }: Scope): void {
  if (name === "change-start" && deletions.all.has(id)) deletions.open.add(id);
  if (name === "change-end") deletions.open.delete(id);
}

/** The text that shows in a paragraph. The shapes that are anchored in it, and not hidden with it, go to `shapes`. */
export function inlineText(parent: Node, look: Properties, scope: Scope, shapes: Node[]): string {
  return parent.children.map((child) => childText(child, look, scope, shapes)).join("") +
    runText(parent.text, look, scope);
}
