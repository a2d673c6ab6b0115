// The only file that calls the HTML parser, and the only one that names the DOM library that turndown reads.
import domino from "@mixmark-io/domino";
import { html as standard, parse } from "parse5";
import { HTML } from "./css/defaults.ts";
import { findTooDeep, flatten, unwrapRepeatedFonts } from "./depth.ts";
import type { Document, Element, Node } from "./dom.ts";
import { markupAllowance } from "./limits.ts";
import { type Nodes, TreeBuilder } from "./tree_builder.ts";

// Style sheets are nearly a third of a typical template, and parse5 makes a token of every word and space in them,
// only to join them again. So each is replaced by one character before parsing, and put back afterwards.

/** A noncharacter, which no honest mail holds. */
const STAND_IN = "\ufdd0";
/** Comments are matched only to step over the sheets that they hold for Outlook. */
const COMMENT_OR_SHEET = /<!--[^]*?(?:-->|$)|(<style[^<>]*>)([^<\0]+)(?=<\/style>)/g;

/** `html` with a stand-in for each text that seems to be a style sheet, and those texts. */
function takeSheets(html: string): { rest: string; sheets: string[] } {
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
function restoreSheets(styles: readonly Element[], sheets: readonly string[]): boolean {
  if (sheets.length === 0) return true;
  const holders = styles.filter((style) => style.namespaceURI === HTML && style.firstChild?.data === STAND_IN);
  if (holders.length !== sheets.length) return false;
  for (const [index, style] of holders.entries()) style.firstChild!.data = sheets[index]!;
  return true;
}

/** The part of a standard DOM element that it takes to build turndown's input. */
export interface DomElement {
  readonly localName: string;
  readonly parentElement: DomElement | null;
  appendChild<T>(child: T): T;
  getAttribute(name: string): string | null;
  setAttribute(name: string, value: string): void;
}

/** The part of a standard DOM document that it takes to build turndown's input. */
export interface DomDocument {
  createElement(name: string): DomElement;
  createTextNode(data: string): unknown;
}

function buildTree(html: string, length: number): TreeBuilder {
  const treeAdapter = new TreeBuilder(markupAllowance(length));
  parse<Nodes>(html, { treeAdapter });
  return treeAdapter;
}

/** Bounds the depth of the tree under `root`, and returns the elements whose content lay past the limit. */
function limitDepth(root: Node, html: string): Element[] {
  let tooDeep = findTooDeep(root);
  if (tooDeep.length > 0 && !/<(?:style|link)/i.test(html)) {
    unwrapRepeatedFonts(root);
    tooDeep = findTooDeep(root);
  }
  tooDeep.forEach(flatten);
  return tooDeep;
}

/**
 * Parses a whole document as a browser does. Nothing is run or fetched.
 * Throws an `OverLimitError` as soon as the markup passes a limit on its size.
 */
export function parseHtml(html: string): Document {
  const { rest, sheets } = takeSheets(html);
  let tree = buildTree(rest, html.length);
  if (!restoreSheets(tree.styles, sheets)) tree = buildTree(html, html.length);
  const { root } = tree;
  const tooDeep = limitDepth(root, html);
  const classes = new Set([...tree.classLists].join(" ").toLowerCase().split(/[ \t\n\f\r]+/));
  let body = root.firstElementChild?.firstElementChild ?? null;
  while (body && body.localName !== "body") body = body.nextElementSibling;
  const { QUIRKS, NO_QUIRKS } = standard.DOCUMENT_MODE;
  return { root, body, classes, tooDeep, quirks: tree.mode === QUIRKS, standards: tree.mode === NO_QUIRKS };
}

/** An empty standard document. */
export function createDomDocument(): DomDocument {
  // The package's own types declare it under another name.
  return (domino as { createDocument(): DomDocument }).createDocument();
}
