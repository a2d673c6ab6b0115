// The tree that a mail is read from. A DOM library has a class for each tag and computes each link when asked, which
// makes every walk several times slower than over these plain nodes of one shape.

/** An attribute of an element. */
export interface Attribute {
  readonly name: string;
  readonly value: string;
}

const NO_ATTRIBUTES: readonly Attribute[] = [];
/** Up to this many, a search is faster than a map. */
const FEW_ATTRIBUTES = 16;

/** An element, a text or a comment. Its members mean what they do in the standard DOM. */
export class Node {
  /** The tag, or else "#text", "#comment", "#document" or "#fragment". */
  readonly localName: string;
  /** The content of a text or a comment. */
  data: string;
  /** Empty unless this is an element. */
  readonly namespaceURI: string;
  readonly attributes: readonly Attribute[];
  /** What a `<template>` holds, which is not among its children. */
  content: Node | null = null;
  parentNode: Node | null = null;
  firstChild: Node | null = null;
  lastChild: Node | null = null;
  previousSibling: Node | null = null;
  nextSibling: Node | null = null;
  #byName: Map<string, string> | undefined;

  constructor(name: string, data: string = "", namespace: string = "", attributes = NO_ATTRIBUTES) {
    this.localName = name;
    this.data = data;
    this.namespaceURI = namespace;
    this.attributes = attributes;
  }

  get parentElement(): Element | null {
    return this.parentNode && isElement(this.parentNode) ? this.parentNode : null;
  }

  get firstElementChild(): Element | null {
    return !this.firstChild || isElement(this.firstChild) ? this.firstChild : this.firstChild.nextElementSibling;
  }

  get nextElementSibling(): Element | null {
    let node = this.nextSibling;
    while (node && !isElement(node)) node = node.nextSibling;
    return node;
  }

  get previousElementSibling(): Element | null {
    let node = this.previousSibling;
    while (node && !isElement(node)) node = node.previousSibling;
    return node;
  }

  get textContent(): string {
    let text = isText(this) ? this.data : "";
    for (let child = this.firstChild; child; child = child.nextSibling) text += child.textContent;
    return text;
  }

  getAttribute(name: string): string | null {
    if (this.attributes.length > FEW_ATTRIBUTES) {
      this.#byName ??= new Map(this.attributes.map((each) => [each.name, each.value]));
      return this.#byName.get(name) ?? null;
    }
    for (const attribute of this.attributes) if (attribute.name === name) return attribute.value;
    return null;
  }

  hasAttribute(name: string): boolean {
    return this.getAttribute(name) !== null;
  }

  contains(other: Node): boolean {
    let node: Node | null = other;
    while (node && node !== this) node = node.parentNode;
    return node === this;
  }

  /** Adds `child`, which has no parent, in front of `next` or else at the end. */
  insertBefore(child: Node, next: Node | null): void {
    child.parentNode = this;
    this.#link(next ? next.previousSibling : this.lastChild, child);
    this.#link(child, next);
  }

  remove(): void {
    if (this.parentNode) this.parentNode.#link(this.previousSibling, this.nextSibling);
    this.parentNode = this.previousSibling = this.nextSibling = null;
  }

  #link(previous: Node | null, next: Node | null): void {
    if (previous) previous.nextSibling = next;
    else this.firstChild = next;
    if (next) next.previousSibling = previous;
    else this.lastChild = previous;
  }
}

/** A node that is known to be an element. */
export type Element = Node;
/** A node that is known to be a text. */
export type Text = Node;

/** A parsed mail. */
export interface Document {
  /** The parent of `<html>`. */
  readonly root: Node;
  /** Null in a frameset document. */
  readonly body: Element | null;
  /** Whether it is in quirks mode, as a mail without a doctype is. */
  readonly quirks: boolean;
  /** Whether it is in full standards mode. The transitional doctypes that much mail has give neither mode. */
  readonly standards: boolean;
  /** Every class name in it, in lower case. */
  readonly classes: ReadonlySet<string>;
  /** The elements just past the depth limit. All that was nested in each now lies side by side in it. */
  readonly tooDeep: readonly Element[];
}

/** Whether `node` is an element. */
export function isElement(node: Node): boolean {
  return node.namespaceURI !== "";
}

/** Whether `node` is a text node. */
export function isText(node: Node): boolean {
  return node.localName === "#text";
}

/** Whether `text` is nothing but the white space that HTML source is indented with. */
export function isBlank(text: string): boolean {
  return !/[^ \n\t]/.test(text);
}
