import { colord, extend, type Plugin, type RgbaColor } from "colord";
import names from "colord/plugins/names";
import { FAINTEST, SMALLEST_POINTS } from "../legible.ts";

extend([names as unknown as Plugin]);

/** A colour. Its alpha runs from 0 to 1. */
export type Colour = RgbaColor;
/** The colours of a fill or of what lies behind text. "unknown" stands for a picture, which may have any colour. */
export type Paint = Colour[] | "unknown";

/** The most colours that a paint keeps, so that layers of gradients do not multiply them. */
const MAX_COLOURS = 10;

export const WHITE: Colour = { r: 255, g: 255, b: 255, a: 1 };
export const BLACK: Colour = { r: 0, g: 0, b: 0, a: 1 };
export const CLEAR: Colour = { ...WHITE, a: 0 };

/** A colour from six hexadecimal digits. Excel puts two more in front, and ignores them. */
export function fromHex(hex: string | undefined): Colour | undefined {
  const digits = /^#?(?:[\da-f]{2})?([\da-f]{6})\b/i.exec(hex ?? "")?.[1];
  return digits ? colord(`#${digits}`).toRgb() : undefined;
}

/** `colour` with its lightness, from 0 to 1, changed. */
export function relit(colour: Colour, change: (lightness: number) => number): Colour {
  const hsl = colord(colour).toHsl();
  return colord({ ...hsl, l: 100 * change(hsl.l / 100) }).toRgb();
}

/** `colour` laid over `back`. */
export function over({ r, g, b, a }: Colour, back: Colour): Colour {
  return { r: r * a + back.r * (1 - a), g: g * a + back.g * (1 - a), b: b * a + back.b * (1 - a), a: 1 };
}

/** What shows where `fill`, if there is one, is laid over `back`. */
export function painted(fill: Paint | undefined, back: Paint): Paint {
  if (fill === undefined) return back;
  if (fill === "unknown") return fill;
  if (back === "unknown") return fill.every(({ a }) => a === 1) ? fill : back;
  return fill.flatMap((colour) => colour.a === 1 ? colour : back.map((behind) => over(colour, behind))).slice(
    -MAX_COLOURS,
  );
}

/** A background that may be one or the other. */
export function either(one: Paint, other: Paint): Paint {
  return one === "unknown" || other === "unknown" ? "unknown" : [...one, ...other].slice(-MAX_COLOURS);
}

/** Whether type of this size and paint can be read on `back`. Where either has several colours, one pair will do. */
export function isLegible(points: number, ink: Paint, back: Paint): boolean {
  if (points < SMALLEST_POINTS) return false;
  if (ink === "unknown") return true;
  if (back === "unknown") return ink.some(({ a }) => a * 255 > FAINTEST);
  return ink.some((colour) =>
    back.some((behind) => {
      const { r, g, b } = over(colour, behind);
      return Math.max(Math.abs(r - behind.r), Math.abs(g - behind.g), Math.abs(b - behind.b)) > FAINTEST;
    })
  );
}

/** A colour by its name. Office's names are those of CSS, and two for the system's window. */
export function namedColour(name: string = ""): Colour | undefined {
  const colour = colord(name.replace(/^windowText$/i, "black").replace(/^window$/i, "white"));
  return colour.isValid() ? colour.toRgb() : undefined;
}
