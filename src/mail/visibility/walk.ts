import type { Cascade } from "../css/cascade.ts";
import { HTML, SVG } from "../css/defaults.ts";
import { VIEWPORT } from "../css/length.ts";
import { cached } from "../css/memo.ts";
import type { Match } from "../css/rule_index.ts";
import { nameSet } from "../css/values.ts";
import { type Element, isBlank, isElement, isText, Node, type Text } from "../dom.ts";
import type { Allowance } from "../limits.ts";
import { type Appearance, appearanceOf } from "./appearance.ts";
import { lettersIn } from "./baseline.ts";
import { closeBox } from "./box.ts";
import { SLIVER } from "./clip_shape.ts";
import type { TablePart } from "./columns.ts";
import { type Area, areaAt, LEAST_CHARACTER_WIDTH, moved, wrapsLines } from "./flow.ts";
import { type Frame, hasReadableLetters, isOnPage, openFrame } from "./frame.ts";
import { mayOverlap, type Run, type Span, type Surface } from "./overlap.ts";
import { inksOf } from "./paint.ts";
import { fieldText, generatedText, isNeverShown, shownChildren } from "./rendering.ts";
import { Style } from "./style.ts";
import { StyleCache } from "./style_cache.ts";
import { areaOf, surfaceOf } from "./surface.ts";

/** How many characters of `text` take space, since a run of white space counts as one. */
function collapsedLength(text: string): number {
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    if (text.charCodeAt(index) > 32 || text.charCodeAt(index - 1) > 32) length++;
  }
  return length;
}

/** Whether long lines are cut off. The window scrolls sideways, and preformatted text has lines of its own. */
function cutsLines({ style, box }: Frame): boolean {
  return box.clip.right < VIEWPORT.width && style.inherited("white-space")[0]?.name === "nowrap";
}

/** The most characters of a text that starts at `area` that can show before its box cuts it off. */
function roomFor(area: Area, frame: Frame): number {
  const { style, box } = frame;
  const characterWidth = LEAST_CHARACTER_WIDTH * style.fontSize;
  if (wrapsLines(style)) {
    return Math.ceil((box.clip.bottom - area.minY) / style.lineHeight) * Math.ceil(area.width / characterWidth);
  }
  return cutsLines(frame) ? Math.ceil((box.clip.right - area.minX) / characterWidth) : Infinity;
}

/** A character that draws something. */
export const READABLE = /[^\s\p{Default_Ignorable_Code_Point}\u2800]/u;
/** The height that is assumed for a picture that does not state one. */
const PICTURE_HEIGHT = 400;
/** The blocks that a browser keeps about a line apart. */
const SPACED_BLOCKS = nameSet("p h1 h2 h3 h4 h5 h6 ul ol blockquote pre");

/** One walk through a document. Selectors must see the tree as it was sent, so all changes wait for the end. */
export class Walk {
  readonly appearances: Map<Element, Appearance> = new Map();
  readonly runs: Run[] = [];
  /** Texts that are left in, unless a later box covers them. */
  readonly shown: Set<Text> = new Set();
  readonly surfaces: Surface[] = [];
  /** Nodes that take no space. */
  readonly absent: Node[] = [];
  /** Texts that take space but cannot be read. */
  readonly blank: Text[] = [];
  /** Texts that run out of their box, with how many characters fit. */
  readonly cut: Map<Text, number> = new Map();
  readonly additions: { parent: Element; child: Node; atStart: boolean }[] = [];
  readonly tableParts: TablePart[] = [];
  readonly #cascade: Cascade;
  readonly #styles: StyleCache;
  readonly #appearanceByStyle = new Map<Style, Appearance>();
  readonly #allowance: Allowance;
  #lastAdrift = -1;
  /** How many texts, pictures and boxes have taken width so far. */
  #fillers = 0;

  constructor(cascade: Cascade, allowance: Allowance) {
    this.#cascade = cascade;
    this.#styles = new StyleCache(cascade);
    this.#allowance = allowance;
  }

  /** Judges `element` and everything in it. */
  visit(element: Element, parent: Frame): void {
    if (isNeverShown(element)) {
      this.absent.push(element);
      return;
    }
    const matches = this.#cascade.enter(element);
    const style = this.#styles.styleOf(element, matches, parent.style);
    if (style.display === "none") this.absent.push(element);
    else this.#layOut(element, style, parent, matches);
    this.#cascade.leave();
  }

  #layOut(element: Element, style: Style, parent: Frame, matches: readonly Match[]): void {
    const own: Span = { first: this.runs.length, end: Infinity };
    this.#allowance.spend(style.weight);
    const frame = openFrame(element, style, parent, own);
    if (frame.box.size && frame.box.placement === "block") parent.floats.openBlock(style, own.first);
    const { hangingFrom } = parent.floats;
    const fillers = this.#fillers;
    this.appearances.set(element, cached(this.#appearanceByStyle, style, () => appearanceOf(element, style)));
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
    this.#settleFloats(frame, parent, own, hangingFrom);
    if (style.display.includes("table")) {
      this.tableParts.push({ element, style, outer: parent.style, runs: own, isFilled: this.#fillers > fillers });
    }
  }

  /** Corrects what is behind floats, once a box is closed. The runs from `hungFrom` on were hanging when it opened. */
  #settleFloats({ style, box, paint, floats }: Frame, parent: Frame, own: Span, hungFrom: number): void {
    const encloses = floats !== parent.floats;
    parent.floats.closeBox(style, box, encloses, own.end);
    if (encloses || !box.size || paint.background === "none") return;
    const outer = parent.paint.backdrop;
    this.#repaint(Math.max(own.first, floats.hangingFrom), own.end, paint.backdrop, outer);
    // A block with some height slides under the floats before it.
    if (hungFrom < own.first && floats.hangingFrom >= own.first) {
      this.#repaint(hungFrom, own.first, outer, [...outer, ...paint.backdrop]);
    }
  }

  #repaint(first: number, end: number, from: Run["backdrop"], to: Run["backdrop"]): void {
    this.#allowance.spend((end - first) / 8);
    for (const run of this.runs.slice(first, end)) if (!run.adrift && run.backdrop === from) run.backdrop = to;
  }

  #close(element: Element, frame: Frame, parent: Frame, own: Span): void {
    const { style, box, paint } = frame;
    const isPicture = element.localName === "img";
    if (element.localName === "br") box.flow.endLine(style.lineHeight);
    if (element.localName === "br" || element.localName === "hr") parent.floats.addBreak(own.end);
    if (isPicture) box.flow.addBlock(0, PICTURE_HEIGHT);
    if (!box.size) return;
    if ((isPicture || box.size.hasWidth) && box.size.width > SLIVER) this.#fillers++;
    const spaced = SPACED_BLOCKS.has(element.localName) &&
      style.values("margin-top").length === 0;
    const [least, most] = closeBox(box, parent.box, spaced ? style.fontSize : 0);
    if (!isPicture && paint.background === "none") return;
    const area = areaOf(frame, most);
    const surface = surfaceOf(frame, parent, area, least, own);
    if (isPicture && !surface) this.absent.push(element);
    if (surface && paint.background !== "none") this.surfaces.push(surface);
    if (this.#lastAdrift < own.first || /^(?:html|body)$/.test(element.localName)) return;
    // Text that has left the box has left its background too.
    this.#allowance.spend((own.end - own.first) / 8);
    for (const run of this.runs.slice(own.first)) {
      if (run.adrift && run.backdrop === paint.backdrop && !mayOverlap(run.area, area)) {
        run.backdrop = parent.paint.backdrop;
      }
    }
  }

  #text(node: Text, frame: Frame, isSvg: boolean): void {
    if (isBlank(node.data)) return;
    if (READABLE.test(node.data)) this.#judge(node, frame, isSvg);
    else this.shown.add(node);
    if (frame.style.fontSize > 0) this.#fillers++;
    frame.floats.addInline(this.runs.length);
  }

  #judge(node: Text, frame: Frame, isSvg: boolean): void {
    const { style, box, paint, level, adrift, anchored } = frame;
    this.#allowance.spend(2 * style.weight);
    const length = collapsedLength(node.data);
    const depth = box.flow.standOn(frame.baseline);
    const laidOut = box.flow.addText(length, style, cutsLines(frame));
    const area = areaAt(moved(laidOut, ...box.shift), laidOut.width, laidOut.height);
    const letters = lettersIn(area, depth, style);
    if (style.fontSize === 0) this.absent.push(node);
    else if (!isOnPage(letters, frame) || !hasReadableLetters(frame)) this.blank.push(node);
    else {
      const inks = inksOf(style, paint, isSvg);
      const room = roomFor(letters, frame);
      if (length > room) this.cut.set(node, room);
      if (adrift) this.#lastAdrift = this.runs.length;
      this.shown.add(node);
      this.runs.push({ node, area, inks, effects: paint.effects, backdrop: paint.backdrop, adrift, level, anchored });
    }
  }

  #addText(parent: Element, text: string, frame: Frame, atStart: boolean): void {
    const child = new Node("#text", text);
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
    const span = new Node("span", "", HTML);
    if (text) {
      span.insertBefore(new Node("#text", text), null);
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
