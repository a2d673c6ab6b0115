// Lets parse5 build the nodes of dom.ts, and stops it as soon as the tree passes a limit.
import { html, type Token, type TreeAdapter, type TreeAdapterTypeMap } from "parse5";
import { type Element, isElement, isText, Node } from "./dom.ts";
import { type Allowance, MAX_ATTRIBUTES, MAX_ELEMENTS, OverLimitError } from "./limits.ts";

/** One class stands for every kind of node. */
export type Nodes = TreeAdapterTypeMap<Node, Node, Node, Node, Node, Node, Node, Node, Node, Node>;

/** What it costs to make or move one node, in characters of markup. */
const NODE_COST = 4;

/** Builds the tree of one document. Doctypes and places in the source are not kept. */
export class TreeBuilder implements TreeAdapter<Nodes> {
  readonly root: Node = new Node("#document");
  mode: html.DOCUMENT_MODE = html.DOCUMENT_MODE.NO_QUIRKS;
  /** The value of every `class` attribute. */
  readonly classLists: Set<string> = new Set();
  /** The `<style>` elements, in the order of the source. */
  readonly styles: Element[] = [];
  readonly #allowance: Allowance;
  #elements = 0;
  /** The names of the attributes of each element that has adopted any. */
  readonly #attributeNames = new Map<Element, Set<string>>();

  constructor(allowance: Allowance) {
    this.#allowance = allowance;
  }

  createElement(name: string, namespace: html.NS, attributes: Token.Attribute[]): Element {
    if (attributes.length > MAX_ATTRIBUTES || ++this.#elements > MAX_ELEMENTS) {
      throw new OverLimitError("its markup is too complex");
    }
    let cost = NODE_COST;
    for (const attribute of attributes) {
      cost += 2 + attribute.value.length;
      if (attribute.name === "class") this.classLists.add(attribute.value);
      // Within SVG, parse5 gives `xlink:href` as a prefix and a name.
      if (attribute.prefix) attribute.name = `${attribute.prefix}:${attribute.name}`;
    }
    this.#allowance.spend(cost);
    const element = new Node(name, "", namespace, attributes);
    if (name === "style") this.styles.push(element);
    return element;
  }

  /** A second `<html>` or `<body>` tag adds to the first the attributes that it lacks. */
  adoptAttributes(element: Element, attributes: Token.Attribute[]): void {
    const names = this.#attributeNames.get(element) ?? new Set(element.attributes.map(({ name }) => name));
    this.#attributeNames.set(element, names);
    for (const attribute of attributes) {
      if (!names.has(attribute.name)) this.getAttrList(element).push(attribute);
      if (attribute.name === "class") this.classLists.add(attribute.value);
      names.add(attribute.name);
    }
    if (names.size > MAX_ATTRIBUTES) throw new OverLimitError("its markup is too complex");
  }

  /** Repairing misnested tags can move the same nodes again and again, so each move is paid for. */
  detachNode(node: Node): void {
    this.#allowance.spend(NODE_COST);
    node.remove();
  }

  insertTextBefore(parent: Node, text: string, next: Node | null): void {
    const previous = next ? next.previousSibling : parent.lastChild;
    if (previous && isText(previous)) previous.data += text;
    else parent.insertBefore(this.createTextNode(text), next);
  }

  insertText(parent: Node, text: string): void {
    this.insertTextBefore(parent, text, null);
  }

  getChildNodes(parent: Node): Node[] {
    const children: Node[] = [];
    for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
    return children;
  }

  createDocument = (): Node => this.root;
  createDocumentFragment = (): Node => new Node("#fragment");
  createCommentNode = (data: string): Node => new Node("#comment", data);
  createTextNode = (data: string): Node => new Node("#text", data);
  appendChild = (parent: Node, child: Node): void => parent.insertBefore(child, null);
  insertBefore = (parent: Node, child: Node, next: Node): void => parent.insertBefore(child, next);

  setTemplateContent(template: Element, content: Node): void {
    template.content = content;
  }

  setDocumentMode(_document: Node, mode: html.DOCUMENT_MODE): void {
    this.mode = mode;
  }

  getDocumentMode = (): html.DOCUMENT_MODE => this.mode;
  getTemplateContent = (template: Element): Node => template.content!;
  getFirstChild = (parent: Node): Node | null => parent.firstChild;
  getParentNode = (node: Node): Node | null => node.parentNode;
  getAttrList = (element: Element): Token.Attribute[] => element.attributes as Token.Attribute[];
  getTagName = (element: Element): string => element.localName;
  getNamespaceURI = (element: Element): html.NS => element.namespaceURI as html.NS;
  getTextNodeContent = (text: Node): string => text.data;
  getCommentNodeContent = (comment: Node): string => comment.data;
  isTextNode = (node: Node): node is Node => isText(node);
  isElementNode = (node: Node): node is Node => isElement(node);
  isCommentNode = (node: Node): node is Node => node.localName === "#comment";

  isDocumentTypeNode = (_node: Node): _node is Node => false;
  setDocumentType = (): void => {};
  getDocumentTypeNodeName = (): string => "";
  getDocumentTypeNodePublicId = (): string => "";
  getDocumentTypeNodeSystemId = (): string => "";
  getNodeSourceCodeLocation = (): null => null;
  setNodeSourceCodeLocation = (): void => {};
  updateNodeSourceCodeLocation = (): void => {};
}
