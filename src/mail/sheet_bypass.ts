// Style sheets are nearly a third of a typical template, and parse5 makes a token of every word and space in them,
// only to join them again. So each is replaced by one character before parsing, and put back afterwards.
import { HTML } from "./css/defaults.ts";
import type { Element } from "./dom.ts";

/** A noncharacter, which no honest mail holds. */
const STAND_IN = "\ufdd0";
/** Comments are matched only to step over the sheets that they hold for Outlook. */
const COMMENT_OR_SHEET = /<!--[^]*?(?:-->|$)|(<style[^<>]*>)([^<\0]+)(?=<\/style>)/g;

/** `html` with a stand-in for each text that seems to be a style sheet, and those texts. */
export function takeSheets(html: string): { rest: string; sheets: string[] } {
  const sheets: string[] = [];
  if (html.includes(STAND_IN)) return { rest: html, sheets };
  const rest = html.replace(COMMENT_OR_SHEET, (match: string, tag?: string, css?: string): string => {
    if (!css) return match;
    sheets.push(css.replace(/\r\n?/g, "\n"));
    return tag + STAND_IN;
  });
  return { rest, sheets };
}

/**
 * Puts `sheets` back into the `<style>` elements that were parsed, in order. False when one turned out to stand
 * elsewhere, as in an attribute or an SVG: its text could then have changed the tree, which must not be used.
 */
export function restoreSheets(styles: readonly Element[], sheets: readonly string[]): boolean {
  if (sheets.length === 0) return true;
  const holders = styles.filter((style) => style.namespaceURI === HTML && style.firstChild?.data === STAND_IN);
  if (holders.length !== sheets.length) return false;
  for (const [index, style] of holders.entries()) style.firstChild!.data = sheets[index]!;
  return true;
}
