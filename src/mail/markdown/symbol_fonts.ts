// Outlook writes a tick as "ü" and a smiley as "J", in a font that draws those letters as signs.
import { isDelim, parseValues, split, type Value } from "../css/values.ts";
import { type Element, isElement, isText } from "../dom.ts";

/**
 * What the `style` attribute of `element` gives whichever of `properties` it declares last.
 * The cascade computes no font families, and mail clients write those inline.
 */
function ownStyle(element: Element, ...properties: string[]): readonly Value[] {
  const css = element.getAttribute("style")?.toLowerCase();
  if (!css || !properties.some((property) => css.includes(property))) return [];
  const declaration = split(parseValues(css), ";")
    .findLast(([name, colon]) => name?.kind === "ident" && properties.includes(name.name) && isDelim(colon, ":"));
  return declaration?.slice(2) ?? [];
}

type Glyphs = ReadonlyMap<string, string>;

/** Reads pairs of a character and the sign that a font draws for it. */
function glyphs(...pairs: string[]): Glyphs {
  return new Map(pairs.join(" ").split(" ").map((pair) => [pair[0]!, pair.slice(1)]));
}

const GLYPHS_BY_FONT = new Map(Object.entries<Glyphs>({
  "wingdings": glyphs(
    'J🙂 K😐 L🙁 C👍 D👎 E☜ F☞ M💣 N☠ (☎ )✆ *✉ +✉ !✏ "✂ «★ ü✓ û✗ þ☑ ý☒ x☒ ¨☐ o☐ p☐ q☐ r☐',
    "l● m○ ¡○ n■ §▪ Ÿ• t◆ u◆ w◆ v❖ Ø➢ à→ ß← á↑ â↓ è→ ç← é↑ ê↓ ð⇨ ï⇦ ñ⇧ ò⇩ ó⇔",
  ),
  "wingdings 2": glyphs("P✓ O✗ R☑ Q☒ S☒ T☒ £☐"),
  "wingdings 3": glyphs("p▲ q▼ t◀ u▶"),
  "webdings": glyphs("a✓ r✗ c☐ g■ n● P🌲"),
  "symbol": glyphs(
    "aα bβ cχ dδ eε fφ gγ hη iι jϕ kκ lλ mμ nν oο pπ qθ rρ sσ tτ uυ vϖ wω xξ yψ zζ",
    "CΧ DΔ FΦ GΓ HΗ Jϑ LΛ PΠ QΘ RΡ SΣ UΥ Vς WΩ XΞ YΨ",
    "·• £≤ ³≥ ¹≠ »≈ º≡ ´× ¸÷ ¥∞ Ö√ å∑ ¶∂ ò∫ ®→ ¬← «↔ Þ⇒ Ü⇐ Û⇔ ¨♦ ¾— Ò® â® Ó© ã© Ô™ ä™",
  ),
}));
/** Word also writes each glyph this far above its character, in the private use area. */
const PRIVATE_OFFSET = 0xf000;

/** Whether `html` may use a symbol font. Nearly all mail can skip the search for one. */
export function namesSymbolFont(html: string): boolean {
  return /wingdings|webdings|symbol(?<=[:="';] ?symbol)/i.test(html);
}

/** The first font that `element` itself asks for, in lower case, or "". */
function fontOf(element: Element): string {
  const [first = []] = split(ownStyle(element, "font-family", "font"), ",");
  // In the `font` shorthand the name comes after the size, and after any line height.
  const afterSize = first.slice(first.findIndex(({ name, kind }) => kind === "number" && name !== "") + 1);
  const name = isDelim(afterSize[0], "/") ? afterSize.slice(2) : afterSize;
  const face = element.localName === "font" ? element.getAttribute("face")?.split(",")[0] : undefined;
  return (name.map(({ text }) => text).join(" ") || face || "").trim().toLowerCase();
}

function draw(text: string, font: Glyphs): string {
  // People go on typing in the smiley's font. Readers who lack that font see the words, and nothing should be lost.
  if (/[a-z]{3}/.test(text) || /(?!([A-Z])\1)[A-Z]{3}/.test(text)) return text;
  return text.replace(/\S/g, (character) => {
    const code = character.charCodeAt(0) - PRIVATE_OFFSET;
    const plain = code > 0x20 && code <= 0xff ? String.fromCharCode(code) : character;
    return font.get(plain) ?? character;
  });
}

/** Replaces the characters under `parent` that are set in a symbol font with the signs that a reader sees. */
export function drawSymbols(parent: Element, font?: Glyphs): void {
  for (let child = parent.firstChild; child; child = child.nextSibling) {
    if (isText(child) && font) child.data = draw(child.data, font);
    if (!isElement(child)) continue;
    const name = fontOf(child);
    drawSymbols(child, name === "" || name === "inherit" ? font : GLYPHS_BY_FONT.get(name));
  }
}
