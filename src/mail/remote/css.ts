// Clients disagree on where a CSS comment or string ends, so what stands in one is held to the same rules as the rest.
import { nameSet, unescapeCss } from "../css/values.ts";

/** A part of the same mail, a place in the same document, or a picture of a kind that can refer to nothing else. */
const LOCAL_ADDRESS = /^(?:cid:[\w.@+=$-]+|#[\w.-]+|data:image\/(?:png|jpe?g|gif|webp|bmp);base64,[\w+/=\s]*)$/i;
const URL_CALL = /url\(\s*(?:"([^"()]*)"\s*|'([^'()]*)'\s*|([^\s"'()]+)\s*)\)/gi;
const WORD = /@[\w-]*|[\w-]+\(?/g;

const FUNCTIONS = nameSet(
  `rgb rgba hsl hsla hwb lab lch oklab oklch color color-mix light-dark calc min max clamp var minmax repeat fit-content
  linear-gradient radial-gradient conic-gradient repeating-linear-gradient repeating-radial-gradient
  -webkit-linear-gradient -moz-linear-gradient translate translatex translatey scale scalex scaley rotate skew skewx
  skewy matrix cubic-bezier steps rect inset circle ellipse polygon blur brightness contrast drop-shadow grayscale
  invert opacity saturate counter not is where has lang nth-child nth-last-child nth-of-type nth-last-of-type and`,
);
const AT_RULES = nameSet("media supports keyframes -webkit-keyframes page");
/** Old clients act on these even when a space or a comment parts them from their bracket. */
const LOADING_WORDS = nameSet("url src expression behavior -moz-binding");
/** A character reference or an escape that a client might decode once more, or the start of a host's name. */
const DOUBTFUL = /&[#a-z]|\\|\/\//;

/** Whether `address` names something that a client has without fetching it. */
export function isLocalAddress(address: string): boolean {
  return LOCAL_ADDRESS.test(address);
}

function isHarmlessWord(word: string): boolean {
  if (word.startsWith("@")) return AT_RULES.has(word.slice(1));
  if (word.endsWith("(")) return FUNCTIONS.has(word.slice(0, -1));
  return !LOADING_WORDS.has(word);
}

/** Whether `css` has only functions and at-rules that are known to fetch nothing. */
export function isHarmlessCss(css: string): boolean {
  const rest = css.replace(URL_CALL, (call: string, double?: string, single?: string, bare?: string): string => {
    return isLocalAddress(double ?? single ?? bare!) ? " " : call;
  });
  const plain = unescapeCss(rest).normalize("NFKC").toLowerCase();
  return !DOUBTFUL.test(plain) && (plain.match(WORD) ?? []).every(isHarmlessWord);
}
