/** Where the line for a page's image is in a text. */
export interface ImageLine {
  page: number;
  start: number;
  end: number;
}

/** The line that stands for an image in a file's text. The image is drawn only when that text is asked for. */
export function imageLine(page: number, what: string): string {
  return `[Image ${page}: ${what}]`;
}

/** Where the lines for these pages are in a text. A sender can write one too, which only repeats an image. */
export function imageLines(text: string, pages: number[]): ImageLine[] {
  const known = new Set(pages);
  return [...text.matchAll(/^\[Image (\d+): .{0,200}\]$\n*/gm)]
    .map((line) => ({ page: Number(line[1]), start: line.index, end: line.index + line[0].length }))
    .filter(({ page }) => known.has(page));
}
