import type { Part } from "../archive.ts";
import { BLACK, type Colour, fromHex, type Paint, relit, WHITE } from "../colour.ts";
import { Theme } from "../theme.ts";
import { all, below, find, isTrue, type Node, valueOf } from "../xml.ts";

/** How a cell looks. What is left out is inherited. */
export interface Look {
  pattern?: string;
  points?: number;
  ink?: Colour;
  fill?: Paint;
  isStruck?: boolean;
}

/** The number formats that Excel knows by number. The short date follows the reader's country, so it is ISO here. */
const BUILT_IN: Record<string, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  14: "yyyy-mm-dd",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  22: "yyyy-mm-dd h:mm",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
};
/** The other numbers, by range: currencies, whose sign is the reader's own, and East Asian dates. */
const BUILT_IN_RANGES: [number[], string][] = [
  [[5, 6, 37, 38, 41, 42], "#,##0;(#,##0)"],
  [[7, 8, 39, 40, 43, 44], "#,##0.00;(#,##0.00)"],
  [[27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58], "yyyy-mm-dd"],
];
const THEME_ORDER = "lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink".split(" ");
/** The palette of Excel 97, which starts at index 8 and whose first eight are repeated before that. */
const PALETTE = (
  "000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF 800000 008000 000080 808000 800080 008080 C0C0C0 808080 " +
  "9999FF 993366 FFFFCC CCFFFF 660066 FF8080 0066CC CCCCFF 000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF " +
  "00CCFF CCFFFF CCFFCC FFFF99 99CCFF FF99CC CC99FF FFCC99 3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696 " +
  "003366 339966 003300 333300 993300 993366 333399 333333 000000 FFFFFF"
).split(" ");

/** A workbook's cell formats, and the ones that its conditional rules lay over them. */
export class Styles {
  readonly theme: Theme;
  readonly cells: Look[];
  readonly conditional: Look[];
  readonly #palette: Node[];

  constructor(workbook: Part) {
    const root = workbook.related("styles")[0]?.root;
    const list = (name: string): Node[] => find(root, name)?.children ?? [];
    this.theme = new Theme(workbook);
    this.#palette = all(find(root, "colors", "indexedColors"), "rgbColor");
    const patterns = new Map(list("numFmts").map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]));
    const [fonts, fills] = [list("fonts"), list("fills")];
    this.cells = list("cellXfs").map(({ attributes: { numFmtId = "0", fontId = "0", fillId = "0" } }) => ({
      ...this.lookOf(fonts[Number(fontId)]),
      fill: this.#fillOf(fills[Number(fillId)]),
      pattern: patterns.get(numFmtId) ?? BUILT_IN[Number(numFmtId)] ??
        BUILT_IN_RANGES.find(([ids]) => ids.includes(Number(numFmtId)))?.[1],
    }));
    this.conditional = list("dxfs").map((format) => {
      // Here alone, a solid fill is given as the pattern's background.
      const fill = this.#colourOf(find(format, "fill", "patternFill", "bgColor"));
      const { ink } = this.lookOf(find(format, "font"));
      return { ink, fill: fill && [fill], pattern: find(format, "numFmt")?.attributes.formatCode };
    });
  }

  /** The look of a font, or of a stretch of rich text. */
  lookOf(font: Node | undefined): Look {
    const isStruck = font && find(font, "strike") !== undefined && isTrue(valueOf(font, "strike") ?? "1");
    return { points: Number(valueOf(font, "sz")) || undefined, ink: this.#colourOf(find(font, "color")), isStruck };
  }

  /** A colour of the palette. */
  indexed(index: number): Colour | undefined {
    return fromHex(this.#palette[index]?.attributes.rgb ?? PALETTE[index < 8 ? index : index - 8]);
  }

  #colourOf(node: Node | undefined): Colour | undefined {
    const { rgb, theme, indexed, tint } = node?.attributes ?? {};
    const base = this.theme.named(THEME_ORDER[Number(theme)] ?? "") ?? fromHex(rgb) ?? this.indexed(Number(indexed));
    const amount = Number(tint);
    if (!base || !amount) return base;
    return relit(base, (lightness) => lightness + amount * (amount < 0 ? lightness : 1 - lightness));
  }

  #fillOf(fill: Node | undefined): Paint | undefined {
    const stops = below(find(fill, "gradientFill"), "color").slice(0, 10).flatMap((stop) => this.#colourOf(stop) ?? []);
    if (stops.length > 0) return stops;
    const pattern = find(fill, "patternFill");
    const type = pattern?.attributes.patternType ?? "none";
    if (type === "none") return undefined;
    const front = this.#colourOf(find(pattern, "fgColor")) ?? BLACK;
    return type === "solid" ? [front] : [front, this.#colourOf(find(pattern, "bgColor")) ?? WHITE];
  }
}
