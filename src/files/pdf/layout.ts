import { joinCells } from "./cells.ts";
import { columnByColumn, unfoldColumns } from "./columns.ts";
import { linesOf, type Piece, WIDEST_GAP } from "./pieces.ts";
import { withEmptyCells } from "./tables.ts";

/** A step down of more than this many font sizes starts a paragraph. */
const PARAGRAPH_STEP = 1.9;
/** A gap of more than this many font sizes parts two words. */
const WORD_GAP = 0.2;
/** A bullet or a list's number. Word draws its bullets from the private use area. */
const MARKER = /^(?:[•◦▪‣·*–-]|[\ue000-\uf8ff]|\[[ x]\]|\(?\w{1,2}[.)])$/;
/** The row of dots that leads the eye to a page number or a price. */
const LEADER = /(?: \|)?(?: ?\.){5,}/g;

/** Joins the pieces of a line that are too close to be cells of a table. */
function cellsOf(line: Piece[]): Piece[] {
  const cells: Piece[] = [];
  line.forEach((piece, index) => {
    const [left, cell] = [line[index - 1], cells.at(-1)!];
    const gap = left ? (piece.start - left.end) / piece.size : 0;
    if (!left || (gap > WIDEST_GAP.usual && !MARKER.test(left.text))) {
      cells.push({ ...piece });
    } else {
      cell.text += (Math.abs(gap) > WORD_GAP ? " " : "") + piece.text;
      cell.end = piece.end;
    }
  });
  return cells;
}

function textOf(drawn: Piece[]): string {
  const pieces = columnByColumn(drawn);
  unfoldColumns(pieces);
  const lines = linesOf(joinCells(pieces));
  return withEmptyCells(lines.map(cellsOf)).map((cells, index) => {
    const [{ baseline, size }, second] = lines[index] as [Piece, Piece?];
    const isParagraph = index > 0 && baseline - lines[index - 1]![0]!.baseline > PARAGRAPH_STEP * size;
    return (isParagraph && !second ? "\n" : "") + cells.join(" | ").trimStart();
  }).join("\n").replace(LEADER, " …");
}

/** A page's text in reading order. Text that runs in another direction, such as a stamp, follows the main text. */
export function layOut(pieces: Piece[]): string {
  const directions = [...Map.groupBy(pieces, ({ angle }) => angle).values()].map(textOf);
  return directions.sort((one, other) => other.length - one.length).join("\n\n");
}
