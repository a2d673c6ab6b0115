import { joinCells } from "./cells.ts";
import { unfoldColumns } from "./columns.ts";
import { linesOf, type Piece, WIDEST_GAP } from "./pieces.ts";

/** A step down of more than this many font sizes starts a paragraph. */
const PARAGRAPH_STEP = 1.9;
/** A gap of more than this many font sizes parts two words. */
const WORD_GAP = 0.2;
/** A bullet or a list's number. Word draws its bullets from the private use area. */
const MARKER = /^(?:[•◦▪‣·*–-]|[\ue000-\uf8ff]|\[[ x]\]|\(?\w{1,2}[.)])$/;
/** The row of dots that leads the eye to a page number or a price. */
const LEADER = /(?: \|)?(?: ?\.){5,}/g;

function separator(left: Piece, right: Piece): string {
  const gap = (right.start - left.end) / right.size;
  if (gap > WIDEST_GAP.usual && !MARKER.test(left.text)) return " | ";
  return Math.abs(gap) > WORD_GAP ? " " : "";
}

function textOf(pieces: Piece[]): string {
  unfoldColumns(pieces);
  return linesOf(joinCells(pieces)).map((line, index, lines) => {
    const text = line.map((piece, place) => (place > 0 ? separator(line[place - 1]!, piece) : "") + piece.text).join(
      "",
    );
    const [{ baseline, size }] = line as [Piece];
    const isParagraph = index > 0 && baseline - lines[index - 1]![0]!.baseline > PARAGRAPH_STEP * size;
    return isParagraph && line.length === 1 ? `\n${text}` : text;
  }).join("\n").replace(LEADER, " …");
}

/** A page's text in reading order. Text that runs in another direction, such as a stamp, follows the main text. */
export function layOut(pieces: Piece[]): string {
  const directions = [...Map.groupBy(pieces, ({ angle }) => angle).values()].map(textOf);
  return directions.sort((one, other) => other.length - one.length).join("\n\n");
}
