// Lotus Notes heads the earlier mail with a table: its sender and date on one side, and "To", "cc" and "Subject" on the
// other. There is no "From", the labels may lack colons, and in plain text the two sides share lines.
import { type Line, MAX_MARKER_LENGTH, type Span } from "./line.ts";
import { isProse, isSignOff } from "./prose.ts";

const SUBJECT = /(?:^| )(?:Subject|Betreff|Thema|Objet|Asunto|Oggetto|Onderwerp|Assunto)(?: ?:|$| )/;
const COPY = /(?:^| )(?:[Cc]c|CC|Kopie|Copy To)(?: ?:|$| )/;
const TO = /(?:^| )(?:To|An|A|Pour|Para|Per|Aan)(?: ?:|$)|(?:^|\S )To |^(?:An|A|Para|Aan) \S/;
const DATE = /\d{1,4}[./-]\d\d?[./-]\d{2,4}/;
const TIME = /\d[:.]\d\d(?![./\d])/;
/** How many lines may lie between one part of the table and the next. */
const REACH = 8;
/** A long sender pushes the date this many lines past "Subject". */
const STAMP_OVERHANG = 5;

function findAbove(lines: readonly Line[], from: number, label: RegExp): number | undefined {
  for (let index = from - 1; index >= Math.max(0, from - REACH); index--) {
    const line = lines[index]!;
    if (line.depth !== lines[from]!.depth || line.text.length > MAX_MARKER_LENGTH) return undefined;
    if (label.test(line.text)) return index;
  }
  return undefined;
}

/** The first line of the paragraph that `index` is in, short of any words of the sender's. */
function paragraphTop(lines: readonly Line[], index: number): number {
  let top = index;
  for (; top > Math.max(0, index - REACH); top--) {
    const above = lines[top - 1]!;
    if (above.text === "" || above.depth !== lines[index]!.depth || isProse(above) || isSignOff(above)) break;
  }
  return top;
}

function isStamped(lines: readonly Line[], start: number, end: number): boolean {
  const table = lines.slice(start, end).map(({ text }) => text.slice(0, MAX_MARKER_LENGTH)).join(" ");
  return DATE.test(table) && TIME.test(table);
}

/** The Notes table whose "Subject" is on line `last`, if there is one. */
export function notesBlockEndingAt(lines: readonly Line[], last: number): Span | undefined {
  if (!SUBJECT.test(lines[last]!.text.slice(0, MAX_MARKER_LENGTH))) return undefined;
  const copy = findAbove(lines, last, COPY);
  const to = copy === undefined ? undefined : findAbove(lines, copy, TO);
  if (to === undefined) return undefined;
  // The date stands beside the labels, or else in a paragraph above them.
  const top = paragraphTop(lines, to);
  if (isStamped(lines, top, last + STAMP_OVERHANG)) return { start: top, end: last + 1 };
  const dated = findAbove(lines, top, DATE);
  if (dated === undefined || lines.slice(dated, top).some(isProse) || !isStamped(lines, dated, top)) return undefined;
  return { start: paragraphTop(lines, dated), end: last + 1 };
}
