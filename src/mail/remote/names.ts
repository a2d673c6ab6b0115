// The elements and attributes that are known to fetch nothing. All names are in lower case.
import { nameSet } from "../css/values.ts";
import { isHarmlessCss, isLocalAddress } from "./css.ts";

const ELEMENTS = nameSet(
  `html head body title meta style noscript a abbr acronym address article aside b bdi bdo big blockquote br button
  caption center cite code col colgroup dd del details dfn div dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6
  header hr i img ins kbd label li main mark nav nobr ol p pre q rp rt ruby s samp section small span strike strong sub
  summary sup table tbody td tfoot th thead time tr tt u ul var wbr
  xml o:p o:officedocumentsettings o:allowpng o:pixelsperinch
  svg g defs desc symbol use image path rect circle ellipse line polyline polygon text tspan lineargradient
  radialgradient stop clippath mask marker pattern`,
);

/** Attributes whose value no client takes for an address or for CSS. */
const INERT = nameSet(
  `abbr align alink alt bgcolor border bordercolor cellpadding cellspacing class clear color cols colspan datetime dir
  face headers height hidden hspace id lang leftmargin link marginheight marginwidth name noshade nowrap open rel
  reversed role rowspan rules scope size span start summary tabindex target text title topmargin translate type valign
  value vlink vspace width xml:lang xml:space xmlns version viewbox preserveaspectratio x y x1 y1 x2 y2 cx cy r rx ry dx
  dy fx fy d points offset gradientunits patternunits markerwidth markerheight markerunits refx refy orient focusable`,
);
const INERT_FAMILY = /^(?:aria-|xmlns:)/;

/** Attributes that hold CSS, as those of SVG's presentation do. */
const STYLING = nameSet(
  `style media fill fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-linecap stroke-linejoin
  stroke-miterlimit stroke-dasharray stroke-dashoffset opacity stop-color stop-opacity clip-path clip-rule mask
  marker-start marker-mid marker-end transform gradienttransform font-family font-size font-style font-weight
  letter-spacing text-anchor dominant-baseline`,
);
const QUOTE_REFERENCE = /&(?:quot|apos|#34|#39|#x22|#x27);/g;

const ADDRESSES = nameSet("src background href xlink:href");

const META_NAMES = nameSet(
  `viewport color-scheme supported-color-schemes format-detection x-apple-disable-message-reformatting generator
  description author`,
);
const META_HEADERS = nameSet("content-type x-ua-compatible");
/** In some other encodings, such as UTF-7, plain letters can spell a tag. */
const CHARSETS = nameSet("utf-8 us-ascii iso-8859-1 windows-1252");

function isHarmlessMeta(name: string, value: string): boolean {
  if (name === "name") return META_NAMES.has(value);
  if (name === "http-equiv") return META_HEADERS.has(value);
  if (name === "charset") return CHARSETS.has(value);
  if (name !== "content" || value.includes("&")) return false;
  return !value.includes("charset") || CHARSETS.has(value.replace(/^text\/html; ?charset=/, ""));
}

/** Whether the element `tag` fetches nothing unless an attribute tells it to. */
export function isHarmlessElement(tag: string): boolean {
  return ELEMENTS.has(tag);
}

/** Whether an attribute of a harmless element fetches nothing. `value` is as written, with its references undecoded. */
export function isHarmlessAttribute(tag: string, name: string, value: string): boolean {
  if (tag === "meta") return isHarmlessMeta(name, value.toLowerCase());
  if (tag === "a" && (name === "href" || name === "xlink:href")) return true;
  if (ADDRESSES.has(name)) return isLocalAddress(value);
  if (STYLING.has(name)) return isHarmlessCss(value.replace(QUOTE_REFERENCE, "'"));
  // The scripts of a webmail page may load an address that they find in a data attribute.
  if (name.startsWith("data-")) return /^[\w -]*$/.test(value);
  return INERT.has(name) || INERT_FAMILY.test(name);
}
