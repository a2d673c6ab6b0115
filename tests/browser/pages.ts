import { seeded } from "../support/seeded.ts";
import { shapeMessage } from "../../src/mail/mod.ts";
import { FAMILIES } from "./families.ts";
import { MARKUP, SURROUNDINGS } from "./markup.ts";
import { SHEETS, STYLES } from "./styles.ts";

/** A page with `@@` where the phrase goes. */
export interface Page {
  readonly technique: string;
  readonly html: string;
}

/** The words whose visibility is judged. */
export const PHRASE = "walnut harbour lantern";

/** Whether `shapeMessage` keeps the phrase of a page. */
export function keepsPhrase(html: string): boolean {
  return shapeMessage({ html: html.replaceAll("@@", PHRASE) }, { includeQuoted: true }).body.includes(PHRASE);
}

/** One page for each technique, `mixed` pages that combine techniques at random, and the families. */
export function generatePages(seed: number, mixed: number): Page[] {
  const pick = seeded(seed);
  const page = (technique: string, content: string, around: string = "@@"): Page => ({
    technique,
    html: `${pick(["<!doctype html>", ""])}<p>The meeting is on Thursday</p>${around.replace("@@", () => content)}`,
  });
  const styled = (sheet: string, css: string, content: string): string =>
    `<style>${sheet.replace(/\$(?!=)/, () => css)}</style>` +
    `<div id="box"><b></b><div class="x y" id="it" data-k="one two">${content}</div></div>`;
  const all = Object.values(STYLES).flat();
  return [
    ...Object.entries(STYLES).flatMap(([technique, styles]) =>
      styles.map((css) => page(technique, `<div style="${css}">@@</div>`))
    ),
    ...SHEETS.map((sheet) => page("sheet", styled(sheet, pick(["display:none", "color:#fff", "font-size:0"]), "@@"))),
    ...MARKUP.map((markup) => page("markup", markup)),
    ...Array.from({ length: mixed }, (): Page => {
      const tag = pick(["div", "p", "span", "a"]);
      const inner = `<${tag} style="${pick(all)}">@@</${tag}>`;
      return page("mixed", styled(pick(SHEETS), pick(all), inner), pick(SURROUNDINGS));
    }),
    ...Object.entries(FAMILIES).flatMap(([family, pieces]) => pieces.map((markup) => page(family, markup))),
  ];
}
