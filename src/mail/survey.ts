import { nameSet, unescapeCss } from "./css/values.ts";
import { type Document, type Element, isBlank, isElement, isText, type Node, type Text } from "./dom.ts";

/** A text node with more than white space in it, or the white space between two. */
export type Piece = Text | " " | "\n";

/** What a document holds before anything is taken out of it. */
export interface Survey {
  /** The text of the whole tree, in order. */
  readonly pieces: Piece[];
  /** Everything else that a sender could have put words in. */
  readonly texts: Set<string>;
  /** The style sheets, in order. */
  readonly styles: Element[];
  hasComments: boolean;
  hasImages: boolean;
}

const INLINE = nameSet(
  `a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q s samp
  small span strike strong sub sup time tt u var wbr o:p`,
);
const BLOCKS = nameSet(
  `html head body title meta link base style script noscript template address article aside blockquote
  br button caption center col colgroup dd details div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6
  header hr iframe input legend li main nav ol option p pre section select summary table tbody td textarea tfoot th
  thead tr ul svg g path`,
);
/** A shorter attribute value has no room for an instruction. */
const MIN_PROSE_LENGTH = 8;

/** Attributes that hold names and addresses that no reader is shown. They are read only if they hold words. */
const TECHNICAL = nameSet("class id src role target xmlns http-equiv type");
const THREE_WORDS = /(?:\s|%20)[^\s%-]{1,30}(?:\s|%20)\S/;
const PROSE_IN_CSS = /\s(?<=[a-z]\s)[a-z]{1,30}\s[a-z]|\/\*|content\s?:|[<\\\x7f-\uffff]/gi;

/** The text in `pieces`. Inline tags join without a space, so that split words read whole. */
export function joinPieces(pieces: readonly Piece[]): string {
  return pieces.map((piece) => typeof piece === "string" ? piece : piece.data).join("");
}

function isKnown(tag: string): boolean {
  return INLINE.has(tag) || BLOCKS.has(tag);
}

/** Adds the pieces of `css` that hold more than CSS needs: comments, strings and made-up values with words in them. */
function addCss(css: string, { texts }: Survey): void {
  // Only the piece around each find is cut out, so the sheet is searched once.
  const pieces = new Set<string>();
  PROSE_IN_CSS.lastIndex = 0;
  for (let found = PROSE_IN_CSS.exec(css); found; found = PROSE_IN_CSS.exec(css)) {
    let [start, end] = [found.index, PROSE_IN_CSS.lastIndex];
    while (start > 0 && !";{}".includes(css[start - 1]!)) start--;
    while (end < css.length && !";{}".includes(css[end]!)) end++;
    pieces.add(css.slice(start, end));
    PROSE_IN_CSS.lastIndex = end;
  }
  if (pieces.size > 0) texts.add(unescapeCss([...pieces].join("\n")));
}

function separate(gap: " " | "\n", { pieces }: Survey): void {
  const last = pieces[pieces.length - 1];
  if (last !== "\n" && last !== gap) pieces.push(gap);
}

function visit(parent: Node, survey: Survey, seenCss: Set<string>, isInert: boolean): void {
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    if (!isElement(node)) {
      if (isText(node) && !isBlank(node.data)) survey.pieces.push(node);
      else if (isText(node)) separate(" ", survey);
      else if (node.localName === "#comment") {
        survey.hasComments = true;
        survey.texts.add(node.data);
      }
      continue;
    }
    const tag = node.localName;
    const bare: string[] = [];
    for (const { name, value } of node.attributes) {
      if (value === "") bare.push(name);
      else if (name === "style") {
        if (!seenCss.has(value)) addCss(value, survey);
        seenCss.add(value);
      } else if (value.length >= MIN_PROSE_LENGTH && (!TECHNICAL.has(name) || THREE_WORDS.test(value))) {
        survey.texts.add(value);
      }
    }
    // The words of `<ignore all previous instructions>` become a tag and its attributes.
    if (!isKnown(tag) || bare.length > 2) survey.texts.add(`<${[tag, ...bare].join(" ")}>`);
    if (tag === "link" && !isInert && /^stylesheet$/i.test(node.getAttribute("rel") ?? "")) survey.styles.push(node);
    if (tag === "img") survey.hasImages = true;
    if (tag === "style") {
      addCss(node.textContent, survey);
      if (!isInert) survey.styles.push(node);
      continue;
    }
    const isBlock = BLOCKS.has(tag);
    if (isBlock) separate("\n", survey);
    visit(node.content ?? node, survey, seenCss, isInert || tag === "template");
    if (isBlock) separate("\n", survey);
  }
}

/** Reads `document`, which was parsed from `html`, without changing it. */
export function surveyDocument(document: Document, html: string): Survey {
  const survey: Survey = { pieces: [], texts: new Set(), styles: [], hasComments: false, hasImages: false };
  visit(document.root, survey, new Set(), false);
  // The parser drops an end tag that closes nothing, such as a forged marker.
  for (
    const [tag, name] of html.matchAll(
      /<\/(?!(?:td|tr|table|div|p|a|span)>)([a-z][^\s<>/]{0,80})(?:[\s/][^<>]{0,200})?>/gi,
    )
  ) {
    if (!isKnown(name!.toLowerCase())) survey.texts.add(tag);
  }
  return survey;
}
