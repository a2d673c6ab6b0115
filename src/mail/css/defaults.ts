// What the browser's own style sheet and HTML's presentational attributes say, as CSS declarations.
import type { Element } from "../dom.ts";
import { legacyColor } from "./color.ts";
import { FONT_SIZES } from "./properties.ts";
import { nameSet } from "./values.ts";

/** The namespace of ordinary elements. */
export const HTML = "http://www.w3.org/1999/xhtml";
/** The namespace of `<svg>` and its content. */
export const SVG = "http://www.w3.org/2000/svg";

/** The defaults of the root element in a dark theme. */
export const DARK_PAGE = "display:block;background-color:#121212;color:#fff";

const BY_TAG = new Map<string, string>();
for (
  const [tags, css] of Object.entries({
    "html body div p address article aside blockquote center dd details dialog dir dl dt fieldset figcaption figure":
      "display:block",
    "footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend listing main menu nav ol plaintext pre search section":
      "display:block",
    "summary ul xmp": "display:block",
    "head title style script datalist rp": "display:none",
    "li": "display:list-item",
    "table": "display:table;text-indent:0",
    "caption": "display:table-caption",
    "thead tbody tfoot": "display:table-row-group",
    "colgroup": "display:table-column-group",
    "col": "display:table-column",
    "tr": "display:table-row",
    "td th": "display:table-cell",
    "button input select textarea": "display:inline-block;color:#000;font-size:13.33px;text-indent:0",
    "input select textarea": "background-color:#fff",
    "button": "background-color:#efefef",
    "marquee": "display:inline-block",
    "pre listing plaintext xmp": "white-space:pre",
    "textarea": "white-space:pre-wrap",
    "nobr": "white-space:nowrap",
    "center th": "text-align:center",
    "body": "margin:8px",
    "blockquote dd figure": "margin-left:40px",
    "ul ol": "padding-left:40px",
    "h1": "font-size:2em",
    "h2": "font-size:1.5em",
    "h3": "font-size:1.17em",
    "h5": "font-size:.83em",
    "h6": "font-size:.67em",
    "small sub sup": "font-size:smaller",
    "big": "font-size:larger",
    "mark": "background-color:#ff0;color:#000",
    "dialog": "background-color:#fff;color:#000",
    "mphantom": "visibility:hidden",
  })
) {
  for (const tag of nameSet(tags)) BY_TAG.set(tag, `${BY_TAG.get(tag) ?? ""}${css};`);
}

const QUIRKS_TABLE = `${BY_TAG.get("table")}font-size:medium;line-height:normal;white-space:normal;text-align:start;`;
const PAINTED = nameSet("body table thead tbody tfoot tr td th marquee");
const SIZED = nameSet("table col colgroup td th img video canvas iframe object embed svg marquee");
const SVG_ATTRIBUTES = nameSet("display visibility opacity fill fill-opacity font-size color");
const SVG_SHAPES = nameSet("rect circle ellipse path polygon");
const TABLE_ALIGNMENTS = new Map(
  Object.entries({ left: "float:left;", center: "margin-inline:auto;", right: "float:right;" }),
);
const LEGACY_SIZES = [...FONT_SIZES.keys()];

/** The browser's own declarations for `element`. */
export function defaultStyle(element: Element, quirks: boolean): string {
  const tag = element.localName;
  let css = BY_TAG.get(tag) ?? "";
  if (tag === "a" && element.hasAttribute("href")) css = "color:#00e;";
  if (tag === "table" && quirks) css = QUIRKS_TABLE;
  const closed = (tag === "dialog" && !element.hasAttribute("open")) || element.hasAttribute("popover");
  return closed ? `${css}display:none` : css;
}

function colorHint(property: string, attribute: string | undefined): string {
  const color = attribute ? legacyColor(attribute) : undefined;
  return color ? `${property}:${color};` : "";
}

function sizeHint(name: string, value: string): string {
  const [, number, percent] = /^\s*(\d+(?:\.\d+)?)(%?)/.exec(value) ?? [];
  return number ? `${name}:${number}${percent || "px"};` : "";
}

function fontSizeHint(attribute: string): string {
  const [, sign, digits] = /^\s*([+-]?)(\d+)/.exec(attribute) ?? [];
  if (!digits) return "";
  return `font-size:${LEGACY_SIZES[Math.max(1, Math.min(7, Number(sign + digits) + (sign ? 3 : 0)))]};`;
}

function svgHints(element: Element): string {
  let css = "";
  for (const name of SVG_ATTRIBUTES) {
    const value = element.getAttribute(name)?.trim();
    if (value && !value.includes(";")) {
      css += `${name}:${value}${name === "font-size" && /\d$/.test(value) ? "px" : ""};`;
    }
  }
  if (element.localName === "text") {
    // Only a position before the origin is sure to be outside, whatever the view box.
    const [x, y] = ["x", "y"].map((name) => Math.min(0, parseFloat(element.getAttribute(name) ?? "") || 0));
    return `display:block;position:relative;left:${x}px;top:${y}px;${css}`;
  }
  // Shapes are not laid out, so any of them may be behind the text.
  const fills = ["transparent"];
  for (let child = element.firstElementChild; child; child = child.nextElementSibling) {
    if (SVG_SHAPES.has(child.localName)) fills.push(/^[#\w]+$/.exec(child.getAttribute("fill") ?? "")?.[0] ?? "black");
  }
  if (fills.length > 1) css += `background-image:linear-gradient(${fills.slice(0, 8)});`;
  return element.localName === "svg" ? `display:inline-block;overflow:hidden;${css}` : css;
}

function hint(tag: string, name: string, value: string, linkColor: string | undefined): string {
  switch (name) {
    case "hidden":
      return value.toLowerCase() === "until-found" ? "content-visibility:hidden;" : "display:none;";
    case "bgcolor":
      return PAINTED.has(tag) ? colorHint("background-color", value) : "";
    case "width":
    case "height":
      // A cell ignores a size of zero.
      if ((tag === "td" || tag === "th") && parseFloat(value) === 0) return "";
      return SIZED.has(tag) ? sizeHint(name, value) : "";
    case "color":
      return tag === "font" ? colorHint("color", value) : "";
    case "size":
      return tag === "font" ? fontSizeHint(value) : "";
    case "text":
      return tag === "body" ? colorHint("color", value) : "";
    case "href":
      return tag === "a" ? colorHint("color", linkColor) : "";
    case "align":
      if (tag === "table") return TABLE_ALIGNMENTS.get(value.toLowerCase()) ?? "";
      return TABLE_ALIGNMENTS.has(value.toLowerCase()) ? `text-align:${value};` : "";
    case "dir":
      return value.toLowerCase() === "rtl" ? "direction:rtl;" : "";
    default:
      return "";
  }
}

/** The declarations that attributes such as `bgcolor` stand for. `linkColor` is the body's `link` attribute. */
export function attributeStyle(element: Element, linkColor: string | undefined): string {
  const isSvg = element.namespaceURI === SVG;
  let css = isSvg ? svgHints(element) : "";
  for (const { name, value } of element.attributes) {
    if (!isSvg || name !== "hidden") css += hint(element.localName, name, value, linkColor);
  }
  return css;
}
