// The only file that names the DOM library. The types are the parts of the standard DOM that Postern uses.
import HTMLParser from "@mixmark-io/domino/lib/HTMLParser.js";
import { markupAllowance, MAX_ATTRIBUTES, MAX_DEPTH, MAX_ELEMENTS, OverLimitError } from "./limits.ts";

/** A standard DOM node. */
export interface Node {
  readonly nodeType: number;
  /** Upper case for HTML elements. */
  readonly nodeName: string;
  readonly ownerDocument: Document;
  readonly parentNode: Node | null;
  readonly parentElement: Element | null;
  readonly childNodes: ArrayLike<Node>;
  readonly firstChild: Node | null;
  readonly lastChild: Node | null;
  readonly previousSibling: Node | null;
  readonly nextSibling: Node | null;
  nodeValue: string | null;
  textContent: string | null;
  appendChild<T extends Node>(child: T): T;
  insertBefore<T extends Node>(child: T, before: Node | null): T;
  removeChild<T extends Node>(child: T): T;
  replaceChild<T extends Node>(child: Node, old: T): T;
  cloneNode(deep?: boolean): Node;
  contains(other: Node | null): boolean;
}

/** A standard DOM text node. */
export interface Text extends Node {
  data: string;
  remove(): void;
}

/** A standard DOM element. */
export interface Element extends Node {
  readonly localName: string;
  readonly tagName: string;
  readonly namespaceURI: string | null;
  readonly id: string;
  readonly className: string;
  readonly classList: { contains(name: string): boolean };
  readonly children: ArrayLike<Element>;
  readonly firstElementChild: Element | null;
  readonly lastElementChild: Element | null;
  readonly previousElementSibling: Element | null;
  readonly nextElementSibling: Element | null;
  readonly innerHTML: string;
  /** On `<template>` only. */
  readonly content?: Node | string;
  getAttribute(name: string): string | null;
  hasAttribute(name: string): boolean;
  hasAttributes(): boolean;
  setAttribute(name: string, value: string): void;
  removeAttribute(name: string): void;
  matches(selector: string): boolean;
  querySelector(selector: string): Element | null | undefined;
  querySelectorAll(selector: string): ArrayLike<Element>;
  remove(): void;
}

/** A standard DOM document. */
export interface Document extends Node {
  readonly documentElement: Element;
  /** Null in a frameset document. */
  readonly body: Element | null;
  readonly compatMode: string;
  createElement(name: string): Element;
  createTextNode(data: string): Text;
}

/** Whether `node` is an element. */
export function isElement(node: Node): node is Element {
  return node.nodeType === 1;
}

/** Whether `node` is a text node. */
export function isText(node: Node): node is Text {
  return node.nodeType === 3;
}

/** Whether `text` is nothing but the white space that HTML source is indented with. */
export function isBlank(text: string): boolean {
  return !/[^ \n\t]/.test(text);
}

/** Whether `node` is a comment. */
export function isComment(node: Node): boolean {
  return node.nodeType === 8;
}

/** The node that holds the children of `element`: itself, or the content of a `<template>`. */
export function contentOf(element: Element): Node {
  return element.localName === "template" && typeof element.content === "object" ? element.content : element;
}

/** An attribute of an element. */
export interface Attribute {
  readonly name: string;
  readonly value: string;
}

/** The attributes of `element`. Several times faster than domino's `attributes`, which builds a live collection. */
export function attributesOf(element: Element): Attribute[] {
  const attributes: Attribute[] = [];
  if (!element.hasAttributes()) return attributes;
  (element as unknown as { _attrsByQName: Map<string, Attribute | Attribute[]> })._attrsByQName
    .forEach((found, name) => attributes.push({ name, value: (Array.isArray(found) ? found[0]! : found).value }));
  return attributes;
}

interface OpenElements {
  readonly elements: readonly Element[];
  push(element: Element): void;
  removeElement(element: Element): void;
}

interface Parser {
  parse(html: string, end: boolean): void;
  document(): Document;
}

const library = HTMLParser as unknown as { new (): Parser; ElementStack: new () => OpenElements };

/**
 * A parser that reports each element as it opens, and each whose content it moves to repair misnested tags. Both can
 * take quadratic time, so limits have to stop it midway, and domino has no option for that. Its stack class is
 * swapped only while the constructor runs.
 */
function watchedParser(onOpen: (element: Element, depth: number) => void, onMove: (content: Element) => void): Parser {
  const Original = library.ElementStack;
  const stack = new Original();
  const { push, removeElement } = stack;
  stack.removeElement = (element: Element): void => {
    const inner = stack.elements[stack.elements.lastIndexOf(element) + 1];
    if (inner && inner !== stack.elements[0]) onMove(inner);
    removeElement.call(stack, element);
  };
  stack.push = (element: Element): void => {
    onOpen(element, stack.elements.length + 1);
    push.call(stack, element);
  };
  library.ElementStack = function (): OpenElements {
    return stack;
  } as unknown as typeof Original;
  try {
    return new library();
  } finally {
    library.ElementStack = Original;
  }
}

/**
 * Parses a whole document as a browser does. Nothing is run or fetched.
 * Throws {@linkcode OverLimitError} as soon as the tree passes a limit.
 */
export function parseHtml(html: string): Document {
  const allowance = markupAllowance(html.length);
  let count = 0;
  const spendOnMove = (parent: Node): void => {
    allowance.spend(4);
    for (let child = parent.firstChild; child; child = child.nextSibling) spendOnMove(child);
  };
  const parser = watchedParser((element: Element, depth: number): void => {
    if (depth > MAX_DEPTH) throw new OverLimitError(`its markup is nested more than ${MAX_DEPTH} levels deep`);
    const attributes = attributesOf(element);
    if (attributes.length > MAX_ATTRIBUTES || ++count > MAX_ELEMENTS) {
      throw new OverLimitError("its markup is too complex");
    }
    allowance.spend(4);
    for (const { value } of attributes) allowance.spend(2 + value.length);
  }, spendOnMove);
  // U+FFFF is the parser's own mark for the end of the input.
  parser.parse(html.replaceAll("\uffff", "\ufffd"), true);
  return parser.document();
}
