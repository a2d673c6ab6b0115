// The only file that names the DOM library. The types are the parts of the standard DOM that Postern uses.
import * as domino from "@mixmark-io/domino";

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
  readonly attributes: { readonly length: number; item(index: number): { name: string; value: string } | null };
  readonly children: ArrayLike<Element>;
  readonly firstElementChild: Element | null;
  readonly lastElementChild: Element | null;
  readonly previousElementSibling: Element | null;
  readonly nextElementSibling: Element | null;
  readonly innerHTML: string;
  /** On `<template>` only. */
  readonly content?: unknown;
  getAttribute(name: string): string | null;
  getAttributeNames(): string[];
  hasAttribute(name: string): boolean;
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

/** Parses a whole document as a browser does. Nothing is run or fetched. */
export function parseHtml(html: string): Document {
  return (domino as unknown as { createDocument(html: string, force: boolean): Document }).createDocument(html, true);
}
