import { isDeviceLine } from "./device_line.ts";
import { hasContent, isIntroduced, isRule, type Line, MAX_MARKER_LENGTH, previousFilled, type Span } from "./line.ts";

/** Most filled lines in a signature, by how sure its delimiter is. */
const MAX_LINES = { exact: 40, bare: 15 };
/** Only this many filled lines at the end of the sender's text are looked at. */
const SEARCH_LINES = 60;

const POSTSCRIPT = /^[*_(]?(?:p\.? ?(?:p\.? ?)?[sd]\b|n\.?b\b|edit:|update:|з\.?ы[.: ]|追伸|추신|又及|附言)/i;
const CODE = new RegExp(
  [
    String
      .raw`^(?:select|insert into|update \S+ set|delete from|create (?:table|index|view|or)|alter table|drop table)\b.*(?:[;(,*]|\bfrom\b)`,
    String.raw`^(?:@@ |diff -|\+\+\+ |--- [ab]/|\$ [a-z]|-- \w|local \w+ =|\S+\.\w+[:-]\d+[:-])`,
    String.raw`[;{}]$| :: | = `,
  ].join("|"),
  "i",
);
const SQL_KEYWORD = /^(?:SELECT|INSERT|UPDATE \w+ SET|DELETE|CREATE|ALTER|DROP|WITH|GRANT|BEGIN|COMMIT|FROM|WHERE)\b/;
const CONTACT = /\w@\w|https?:|www\./;
const LIST_ITEM = /^(?:[-*•]|\d{1,2}[.)]) /;
const FOOTER = new RegExp(
  [
    "unsubscribe|mailing list|listinfo|you (?:are )?receiv(?:ed|ing) this|confidential|intended (?:only|solely|recipient)",
    "privileged|disclaimer|virus|vertraulich|confidentiel|confidencial|riservat|vertrouwelijk|конфиденциальн",
  ].join("|"),
  "i",
);
const SIGN_OFF = new RegExp(
  "^(?:(?:best|kind|warm|many) )?(?:regards|thanks|thank you|cheers|best|wishes|sincerely|(?:viele |beste |mit freundlichen )?" +
    "gr[üu](?:ß|ss)(?:en?)?|cordialement|merci|saludos|un saludo|gracias|cordiali saluti|atenciosamente|groeten|mvh|с уважением)[,.!]?$",
  "i",
);

function isFooterText(line: Line): boolean {
  return FOOTER.test(line.text.slice(0, MAX_MARKER_LENGTH));
}

function isCode({ text }: Line): boolean {
  return text.length <= MAX_MARKER_LENGTH && (CODE.test(text) || SQL_KEYWORD.test(text));
}

/** Whether `text` reads as a sentence to the reader, rather than as a name, a title, an address or a motto. */
function isProse(text: string): boolean {
  if (text.length > MAX_MARKER_LENGTH) return true;
  if (/^["“«']|[|·•]/.test(text)) return false;
  if (/[?？]$|.{8}[。！]/.test(text)) return true;
  const plainWords = text.split(" ").filter((word) => /^\p{Ll}[\p{L}'’]*[,.!:]?$/u.test(word)).length;
  return plainWords >= (/[.!:]$/.test(text) ? 3 : 8);
}

function filled(lines: readonly Line[], { start, end }: Span): Line[] {
  return lines.slice(start, end).filter((line) => hasContent(line.text));
}

/** Whether the lines under the delimiter at `span.start` are a signature, and not a further part of the message. */
function isSignatureBlock(lines: readonly Line[], span: Span): boolean {
  const exact = lines[span.start]!.mark === "delimiter";
  const block = filled(lines, span);
  const above = lines[previousFilled(lines, span.start)];
  if (block.length > MAX_LINES[exact ? "exact" : "bare"]) return false;
  if (block.length === 0) return true;
  const first = block[0]!;
  if (isCode(first) || /^(?:-- |@@ )/.test(above?.text ?? "")) return false;
  if (exact || isFooterText(first)) return true;
  if (isIntroduced(lines, span.start) || LIST_ITEM.test(first.text) || isProse(first.text)) return false;
  if (block.some(isFooterText)) return true;
  if (block.some(isCode)) return false;
  // A short heading over paragraphs is a section. A signature has at most a motto.
  const prose = block.filter((line) => isProse(line.text)).length;
  return prose * 2 < block.length + (CONTACT.test(first.text) ? 1 : 0);
}

function isDelimiter(line: Line): boolean {
  return line.text === "--" && !line.literal;
}

/** The delimited signature that runs to the end of `span`, with any footer that has a delimiter of its own. */
function delimitedStart(lines: readonly Line[], span: Span): number {
  let start = span.end;
  for (let index = span.end - 1; index >= span.start; index--) {
    if (!isDelimiter(lines[index]!)) continue;
    const below = filled(lines, { start, end: span.end });
    const stacked = below.length === 0 || below.some(isFooterText) || lines[index]!.mark === "delimiter";
    // Bare dashes that come again are dividers between items.
    if (!stacked) return lines[start]!.mark === "delimiter" ? start : span.end;
    if (!isSignatureBlock(lines, { start: index, end: start })) break;
    start = index;
  }
  return start;
}

/** The block that the client marked as the signature. People also type their message there, so it must look like one. */
function markedStart(lines: readonly Line[], span: Span): number {
  let start = span.end;
  while (start > span.start && (lines[start - 1]!.mark === "signature" || lines[start - 1]!.text === "")) start--;
  const block = filled(lines, { start, end: span.end });
  if (block.length === 0) return span.end;
  const delimited = start > span.start && isDelimiter(lines[start - 1]!);
  if (delimited) return start - 1;
  const fits = block.length > 1 && block.length <= MAX_LINES.bare && !isIntroduced(lines, start);
  return fits && !block.some((line) => isProse(line.text)) ? start : span.end;
}

/** The signatures and app lines at the end of `section`, a stretch of the sender's own lines. */
export function findSignatures(lines: readonly Line[], section: Span): Span[] {
  let start = section.end;
  for (let seen = 0; start > section.start && seen < SEARCH_LINES; start--) if (lines[start - 1]!.text) seen++;
  const tail: Span = { start, end: section.end };
  const blockStart = Math.min(delimitedStart(lines, tail), markedStart(lines, tail));
  let blockEnd = blockStart;
  while (blockEnd < tail.end && !POSTSCRIPT.test(lines[blockEnd]!.text)) blockEnd++;

  const found: Span[] = blockStart < blockEnd ? [{ start: blockStart, end: blockEnd }] : [];
  for (let index = tail.start; index < tail.end; index++) {
    const below = index + 1 < tail.end ? lines[index + 1]!.text : "";
    const standsAlone = below === "" || below === "--" || isRule(below) || POSTSCRIPT.test(below);
    const { text, literal } = lines[index]!;
    if (text && standsAlone && !literal && isDeviceLine(text) && !isIntroduced(lines, index)) {
      found.push({ start: index, end: index + 1 });
    }
  }
  return found;
}

/** Whether `rest`, the lines under a quotation, is only a footer or a sign-off, and so no answer to it. */
export function isClosing(rest: readonly Line[]): boolean {
  const words = rest.filter((line) => hasContent(line.text));
  if (words.length === 0) return true;
  if (SIGN_OFF.test(words[0]!.text)) return words.length > 1 && !words.some((line) => isProse(line.text));
  const underRule = isRule(rest.find((line) => line.text !== "")!.text);
  return (underRule ? words.slice(0, SEARCH_LINES) : words.slice(0, 1)).some(isFooterText);
}
