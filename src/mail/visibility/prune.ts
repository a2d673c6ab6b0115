import { Cascade } from "../css/cascade.ts";
import { SVG } from "../css/defaults.ts";
import type { Match } from "../css/rule_index.ts";
import { identOf } from "../css/values.ts";
import { contentOf, type Document, type Element, isBlank, isElement, isText, type Node, type Text } from "../dom.ts";
import type { Allowance } from "../limits.ts";
import type { Appearance, Appearances } from "./appearance.ts";
import { closeBox } from "./box.ts";
import { SLIVER } from "./clip_shape.ts";
import { areaAt, moved } from "./flow.ts";
import { type Frame, hasReadableLetters, isOnPage, openFrame, pageFrame } from "./frame.ts";
import { type Run, type Span, type Surface, unreadableRuns } from "./overlap.ts";
import { inksOf, PICTURE, standsOut } from "./paint.ts";
import { fieldText, generatedText, isNeverShown, shownChildren } from "./rendering.ts";
import { or } from "./size.ts";
import { Style } from "./style.ts";

/** What taking out the hidden content found. */
export interface Pruned {
  /** How each remaining element is laid out. */
  readonly appearances: Appearances;
  /** The remaining text nodes, other than plain white space. */
  readonly shown: ReadonlySet<Text>;
  readonly hadHiddenText: boolean;
  /** Whether styles or form fields show text that was not in the tree. */
  readonly hasAddedText: boolean;
}

const READABLE = /[^\s\p{Default_Ignorable_Code_Point}\u2800]/u;
/** The height that is assumed for a picture that does not state one. */
const PICTURE_HEIGHT = 400;

/** Whether `node` holds any text, other than the source code and metadata that every mail has. */
function holdsText(node: Node): boolean {
  if (isText(node)) return READABLE.test(node.data);
  if (!isElement(node) || /^(?:head|title|style|script)$/.test(node.localName)) return false;
  for (let child = contentOf(node).firstChild; child; child = child.nextSibling) {
    if (holdsText(child)) return true;
  }
  return false;
}

/** How many characters of `text` take space, since a run of white space counts as one. */
function collapsedLength(text: string): number {
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    if (text.charCodeAt(index) > 32 || text.charCodeAt(index - 1) > 32) length++;
  }
  return length;
}

/** One walk through a document. Selectors must see the tree as it was sent, so all changes wait for the end. */
class Walk {
  readonly appearances = new Map<Element, Appearance>();
  readonly runs: Run[] = [];
  /** Texts that are left in, unless a later box covers them. */
  readonly shown = new Set<Text>();
  readonly surfaces: Surface[] = [];
  /** Nodes that take no space. */
  readonly absent: Node[] = [];
  /** Texts that take space but cannot be read. */
  readonly blank: Text[] = [];
  readonly additions: { parent: Element; child: Node; atStart: boolean }[] = [];
  readonly #cascade: Cascade;
  readonly #allowance: Allowance;

  constructor(cascade: Cascade, allowance: Allowance) {
    this.#cascade = cascade;
    this.#allowance = allowance;
  }

  visit(element: Element, parent: Frame): void {
    if (isNeverShown(element)) return void this.absent.push(element);
    const matches = this.#cascade.enter(element);
    const cascaded = this.#cascade.ofElement(element, matches, parent.style.cascaded);
    const style = new Style(cascaded, parent.style, element.localName, this.#cascade.quirks);
    if (style.display === "none") this.absent.push(element);
    else this.#layOut(element, style, parent, matches);
    this.#cascade.leave();
  }

  #layOut(element: Element, style: Style, parent: Frame, matches: readonly Match[]): void {
    const own: Span = { first: this.runs.length, end: Infinity };
    this.#allowance.spend(style.weight);
    const frame = openFrame(element, style, parent, own);
    const whiteSpace = identOf(style.inherited("white-space")[0]);
    this.appearances.set(element, { display: style.display, whiteSpace });
    const hasPseudoElements = matches.some(({ selector }) => selector.pseudoElement);
    if (hasPseudoElements) this.#generate("before", element, frame, matches);
    const field = fieldText(element);
    if (field) this.#addText(element, field, frame, false);
    let textFrame = hasPseudoElements ? this.#firstLine(element, frame, matches) : frame;
    const isShown = shownChildren(element, style);
    for (let child = element.firstChild; child; child = child.nextSibling) {
      if (isShown && !isShown(child)) this.absent.push(child);
      else if (isText(child)) {
        this.#text(child, textFrame, element.namespaceURI === SVG && element.localName !== "foreignObject");
      } else if (isElement(child)) {
        this.visit(child, textFrame);
        if (child.localName === "br" || this.appearances.get(child)?.display === "block") textFrame = frame;
      }
    }
    if (hasPseudoElements) this.#generate("after", element, frame, matches);
    own.end = this.runs.length;
    this.#close(element, frame, parent, own);
  }

  #close(element: Element, frame: Frame, parent: Frame, own: Span): void {
    const { style, box, paint, level } = frame;
    const isPicture = element.localName === "img";
    if (element.localName === "br") box.flow.endLine(style.lineHeight);
    if (isPicture) box.flow.addBlock(0, PICTURE_HEIGHT);
    const spaced = /^(?:p|h\d|ul|ol|blockquote|pre)$/.test(element.localName) &&
      style.values("margin-top").length === 0;
    const [least, most] = closeBox(box, parent.box, spaced ? style.fontSize : 0);
    if (!box.size || (!isPicture && paint.background === "none")) return;
    const stretches = style.isAbsolute &&
      (style.length("height", 100) >= 100 || style.length("top", 0) + style.length("bottom", 0) <= 0);
    const height = or(box.size.height, stretches ? Infinity : most);
    const area = areaAt(box.area, box.area.width, height);
    const isSeen = isOnPage(area, frame) && Math.min(area.width, height) * box.scale > SLIVER &&
      paint.effects.opacity > 0.1;
    if (!isSeen) return void (isPicture && this.absent.push(element));
    const isCover = paint.background === "opaque" && paint.effects.opacity > 0.95 && paint.effects.tints.length === 0 &&
      box.anchor !== parent.box.anchor && box.scale >= 1 && (box.size.hasWidth || !style.isAbsolute) &&
      style.values("clip-path").length === 0;
    const cover = isCover && box.displaced
      ? { runs: parent.anchored, height: height === Infinity ? height : least }
      : undefined;
    this.surfaces.push({
      area,
      colors: isPicture ? PICTURE : paint.backdrop,
      displaced: box.displaced,
      level,
      own,
      cover,
    });
  }

  #text(node: Text, frame: Frame, isSvg: boolean): void {
    if (isBlank(node.data)) return;
    if (!READABLE.test(node.data)) return void this.shown.add(node);
    const { style, box, paint, level, adrift } = frame;
    this.#allowance.spend(2 * style.weight);
    const laidOut = box.flow.addText(collapsedLength(node.data), style);
    const area = areaAt(moved(laidOut, ...box.shift), laidOut.width, laidOut.height);
    if (style.fontSize === 0) this.absent.push(node);
    else if (!isOnPage(area, frame) || !hasReadableLetters(frame)) this.blank.push(node);
    else {
      const inks = inksOf(style, paint, isSvg);
      const legible = standsOut(inks, paint.backdrop, paint.effects);
      this.shown.add(node);
      this.runs.push({ node, area, inks, effects: paint.effects, legible, adrift, level });
    }
  }

  #addText(parent: Element, text: string, frame: Frame, atStart: boolean): void {
    const child = parent.ownerDocument.createTextNode(text);
    this.additions.push({ parent, child, atStart });
    this.#text(child, frame, false);
  }

  #generate(name: "before" | "after", owner: Element, frame: Frame, matches: readonly Match[]): void {
    const cascaded = this.#cascade.ofPseudoElement(name, matches, frame.style.cascaded);
    const style = cascaded && new Style(cascaded, frame.style);
    const text = style && generatedText(owner, style);
    if (!style || text === undefined || style.display === "none" || /^(?:img|input|br|hr)$/.test(owner.localName)) {
      return;
    }
    this.#allowance.spend(4 + 4 * text.length);
    const span = owner.ownerDocument.createElement("span");
    if (text) {
      span.textContent = text;
      this.additions.push({ parent: owner, child: span, atStart: name === "before" });
    }
    this.#layOut(span, style, frame, []);
  }

  /** The frame for the text before the first break, which `::first-line` can recolour or shrink. */
  #firstLine(element: Element, frame: Frame, matches: readonly Match[]): Frame {
    const cascaded = this.#cascade.ofPseudoElement("first-line", matches, frame.style.cascaded);
    if (!cascaded || frame.style.display === "inline") return frame;
    return openFrame(element, new Style(cascaded, frame.style), frame, { first: 0, end: 0 });
  }
}

/**
 * Takes everything out of `document` that a desktop browser would not show, and adds the text that it would show
 * but that is not in the tree. `styles` are the document's `<style>` elements, in order.
 */
export function pruneHidden(document: Document, styles: readonly Element[], allowance: Allowance): Pruned {
  const cascade = new Cascade(document, styles, allowance);
  const walk = new Walk(cascade, allowance);
  walk.visit(document.documentElement, pageFrame(new Style(cascade.root)));
  const blank = walk.blank.concat(unreadableRuns(walk.runs, walk.surfaces, allowance).map((run) => run.node));
  const hadHiddenText = blank.length > 0 || walk.absent.some(holdsText);
  for (const { parent, child, atStart } of walk.additions) {
    parent.insertBefore(child, atStart ? parent.firstChild : null);
  }
  for (const node of blank) {
    node.data = " ";
    walk.shown.delete(node);
  }
  for (const node of walk.absent.reverse()) {
    if (node.nodeName !== "HEAD") node.parentNode?.removeChild(node);
  }
  return { appearances: walk.appearances, shown: walk.shown, hadHiddenText, hasAddedText: walk.additions.length > 0 };
}
