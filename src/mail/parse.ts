// The only file that names the DOM library.
import HTMLParser from "@mixmark-io/domino/lib/HTMLParser.js";
import { type Attribute, type Document, Node } from "./dom.ts";
import { markupAllowance, MAX_ATTRIBUTES, MAX_DEPTH, MAX_ELEMENTS, OverLimitError } from "./limits.ts";

/** A node of the library's tree. */
interface Source {
  readonly nodeType: number;
  readonly localName: string;
  readonly namespaceURI: string;
  readonly data?: string;
  readonly content?: Source;
  readonly firstChild: Source | null;
  readonly nextSibling: Source | null;
  /** Several times faster than `attributes`, which builds a live collection. */
  readonly _attrsByQName: Map<string, { value: string } | { value: string }[]>;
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

interface OpenElements {
  readonly elements: readonly Source[];
  push(element: Source): void;
  removeElement(element: Source): void;
}

interface Parser {
  parse(html: string, end: boolean): void;
  document(): Source & DomDocument & { readonly compatMode: string };
}

const library = HTMLParser as unknown as { new (): Parser; ElementStack: new () => OpenElements };

/**
 * A parser that reports each element as it opens, and each whose content it moves to repair misnested tags. Both can
 * take quadratic time, so limits have to stop it midway, and domino has no option for that. Its stack class is
 * swapped only while the constructor runs.
 */
function watchedParser(onOpen: (element: Source, depth: number) => void, onMove: (content: Source) => void): Parser {
  const Original = library.ElementStack;
  const stack = new Original();
  const { push, removeElement } = stack;
  stack.removeElement = (element: Source): void => {
    const inner = stack.elements[stack.elements.lastIndexOf(element) + 1];
    if (inner && inner !== stack.elements[0]) onMove(inner);
    removeElement.call(stack, element);
  };
  stack.push = (element: Source): void => {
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

function attributesOf(element: Source): Attribute[] {
  const attributes: Attribute[] = [];
  element._attrsByQName.forEach((found, name) =>
    attributes.push({ name, value: (Array.isArray(found) ? found[0]! : found).value })
  );
  return attributes;
}

function copyChildren(source: Source, parent: Node, classLists: Set<string>): Node {
  for (let child = source.firstChild; child; child = child.nextSibling) {
    const type = child.nodeType;
    if (type === 3 || type === 8) parent.insertBefore(new Node(type === 3 ? "#text" : "#comment", child.data), null);
    if (type !== 1) continue;
    const element = new Node(child.localName, "", child.namespaceURI, attributesOf(child));
    const classList = element.getAttribute("class");
    if (classList) classLists.add(classList);
    if (element.localName === "template" && child.content) {
      element.content = copyChildren(child.content, new Node("#fragment"), classLists);
    }
    parent.insertBefore(copyChildren(child, element, classLists), null);
  }
  return parent;
}

/**
 * Parses a whole document as a browser does. Nothing is run or fetched.
 * Throws {@linkcode OverLimitError} as soon as the tree passes a limit.
 */
export function parseHtml(html: string): Document {
  const allowance = markupAllowance(html.length);
  let count = 0;
  const spendOnMove = (parent: Source): void => {
    allowance.spend(4);
    for (let child = parent.firstChild; child; child = child.nextSibling) spendOnMove(child);
  };
  const parser = watchedParser((element: Source, depth: number): void => {
    if (depth > MAX_DEPTH) throw new OverLimitError(`its markup is nested more than ${MAX_DEPTH} levels deep`);
    const attributes = element._attrsByQName;
    if (attributes.size > MAX_ATTRIBUTES || ++count > MAX_ELEMENTS) {
      throw new OverLimitError("its markup is too complex");
    }
    allowance.spend(4);
    if (attributes.size > 0) { for (const { value } of attributesOf(element)) allowance.spend(2 + value.length); }
  }, spendOnMove);
  // U+FFFF is the parser's own mark for the end of the input.
  parser.parse(html.replaceAll("\uffff", "\ufffd"), true);
  const source = parser.document();
  const classLists = new Set<string>();
  const root = copyChildren(source, new Node("#document"), classLists);
  const classes = new Set([...classLists].join(" ").toLowerCase().split(/[ \t\n\f\r]+/));
  let body = root.firstElementChild?.firstElementChild ?? null;
  while (body && body.localName !== "body") body = body.nextElementSibling;
  return { root, body, classes, tooDeep: [], quirks: source.compatMode === "BackCompat" };
}

/** An empty standard document. */
export function createDomDocument(): DomDocument {
  return new library().document();
}
