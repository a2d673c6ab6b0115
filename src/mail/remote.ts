// Mail clients disagree on where a comment, a <noscript> or an SVG ends, and Outlook reads tags inside comments. So
// no tree is built here. Every "<" in the text, wherever it stands, has to begin something that is known to be
// harmless and holds no further "<". Whichever of them a client takes for markup, it finds only what was checked.
import { isHarmlessCss } from "./remote/css.ts";
import { isHarmlessAttribute, isHarmlessElement } from "./remote/names.ts";

/** What a "<" may begin apart from an element. A doctype may name no definition but the W3C's. */
const NOT_ELEMENTS = [
  /<[\s\d=]/y,
  /<!--/y,
  /<!\[(?:if [\w\s!&|()]*|endif)\](?:--)?>/iy,
  /<!\[CDATA\[[^<\]]*\]\]>/y,
  /<!doctype\s+(?:html|svg)(?:\s+public\s+"[\w /.+-]*"(?:\s+"https?:\/\/www\.w3\.org\/[\w/.-]*")?)?\s*>/iy,
  /<\?xml\s+version=["']1\.0["'](?:\s+encoding=["']utf-8["'])?(?:\s+standalone=["']\w+["'])?\s*\?>/iy,
  /<\/[a-z][\w:-]*\s*>/iy,
];
const TAG_START = /<([a-z][\w:-]*)/iy;
const ATTRIBUTE = /[ \t\r\n]+([a-z][\w:-]*)(?:[ \t\r\n]*=[ \t\r\n]*(?:"([^"<]*)"|'([^'<]*)'|([^\s"'`<>]+)))?/iy;
const TAG_END = /[ \t\r\n]*\/?>/y;
const TITLE_CONTENT = /[^<]*<\/title>/iy;
/** In SVG a comment or CDATA section that is not closed would run past the end tag, and make CSS of what follows. */
const STYLE_CONTENT = /\s*<!--([^<]*)-->\s*<\/style>|\s*<!\[CDATA\[([^<]*)\]\]>\s*<\/style>|([^<]*)<\/style>/iy;
/** Some clients drop these or switch encoding on them, which joins what was checked apart. */
// deno-lint-ignore no-control-regex
const CONTROL_CHARACTER = /[\x00-\x08\x0b\x0c\x0e-\x1f]/;

/** Reads through a text with sticky patterns. */
class Cursor {
  readonly #text: string;
  #at = 0;

  constructor(text: string) {
    this.#text = text;
  }

  /** Moves to the next "<", and tells whether there is one. */
  findMarkup(): boolean {
    this.#at = this.#text.indexOf("<", this.#at);
    return this.#at >= 0;
  }

  /** Moves past `pattern` if it matches here. */
  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#text);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }
}

function takeHarmlessSheet(cursor: Cursor): boolean {
  const content = cursor.take(STYLE_CONTENT);
  if (!content) return false;
  const css = content[1] ?? content[2] ?? content[3]!;
  // SVG drops the end of a CDATA section, so one in the middle could split a name in two.
  return !css.includes("]]>") && isHarmlessCss(css);
}

function takeHarmlessElement(cursor: Cursor): boolean {
  const tag = cursor.take(TAG_START)?.[1]?.toLowerCase();
  if (!tag || !isHarmlessElement(tag)) return false;
  for (let found = cursor.take(ATTRIBUTE); found; found = cursor.take(ATTRIBUTE)) {
    const value = found[2] ?? found[3] ?? found[4] ?? "";
    if (!isHarmlessAttribute(tag, found[1]!.toLowerCase(), value)) return false;
  }
  if (!cursor.take(TAG_END)) return false;
  if (tag === "title") return cursor.take(TITLE_CONTENT) !== null;
  if (tag === "style") return takeHarmlessSheet(cursor);
  return true;
}

function endsInside(html: string, opener: string, closer: string): boolean {
  const start = html.lastIndexOf(opener);
  return start >= 0 && !html.includes(closer, start);
}

/**
 * Whether showing `html`, or an SVG file with this text, could make a mail client fetch anything without a click.
 * The answer is false only for markup that is known to be harmless and that leaves no tag, comment or style sheet
 * open for text that is appended to it. Time grows in line with the length.
 */
export function loadsRemoteContent(html: string): boolean {
  if (CONTROL_CHARACTER.test(html)) return true;
  if (endsInside(html, "<!--", "-->") || endsInside(html.toLowerCase(), "<noscript", "</noscript>")) return true;
  const cursor = new Cursor(html);
  while (cursor.findMarkup()) {
    const isHarmless = NOT_ELEMENTS.some((pattern) => cursor.take(pattern)) || takeHarmlessElement(cursor);
    if (!isHarmless) return true;
  }
  return false;
}
