// Every later walk is recursive, so the depth of the tree is bounded here, without recursion past the limit.
import { HTML } from "./css/defaults.ts";
import { type Element, isElement, type Node } from "./dom.ts";
import { MAX_DEPTH } from "./limits.ts";

/** The attributes of `<font>`. Saying the same again changes nothing: even a size of "+1" counts from the default. */
const FONT_ATTRIBUTES = ["face", "size", "color"];

/** The elements under `parent`, which lies `depth` levels deep, that are just past the limit. */
export function findTooDeep(parent: Node, depth: number = 0, found: Element[] = []): Element[] {
  for (let child = (parent.content ?? parent).firstElementChild; child; child = child.nextElementSibling) {
    if (depth === MAX_DEPTH) found.push(child);
    else findTooDeep(child, depth + 1, found);
  }
  return found;
}

function isPlainFont({ localName, namespaceURI, attributes }: Node): boolean {
  return localName === "font" && namespaceURI === HTML &&
    attributes.every(({ name }) => FONT_ATTRIBUTES.includes(name));
}

/** Moves the children of `from` into `parent`, in front of `next` or else at the end. */
function moveChildren(from: Node, parent: Node, next: Node | null, only?: (child: Node) => boolean): void {
  let following = from.firstChild;
  for (let child = following; child; child = following) {
    following = child.nextSibling;
    if (only && !only(child)) continue;
    child.remove();
    parent.insertBefore(child, next);
  }
}

/**
 * Unwraps each `<font>` that only repeats what the `<font>` elements directly around it say, as happens when a
 * program opens one for each line and closes none. Only a style sheet could tell the difference.
 */
export function unwrapRepeatedFonts(parent: Node, depth: number = 0, inForce?: ReadonlyMap<string, string>): void {
  let child = depth <= MAX_DEPTH ? parent.firstChild : null;
  while (child) {
    const node = child;
    const isFont = isPlainFont(node);
    const repeats = isFont && inForce && node.attributes.every(({ name, value }) => inForce.get(name) === value);
    if (repeats) moveChildren(node, parent, node.nextSibling);
    child = node.nextSibling;
    if (repeats) node.remove();
    else if (isFont) {
      const own = node.attributes.map(({ name, value }) => [name, value] as const);
      unwrapRepeatedFonts(node, depth + 1, new Map([...inForce ?? [], ...own]));
    } else unwrapRepeatedFonts(node, depth + 1);
  }
}

/** Makes every node under `parent` a child of it, in order. Only a style sheet keeps its text. */
function flattenChildren(parent: Node, onTemplate: (template: Element) => void): void {
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    if (node.content) onTemplate(node);
    moveChildren(node, parent, node.nextSibling, node.localName === "style" ? isElement : undefined);
  }
}

/** What a template holds has no effect on the page, so it stays in the template, with that of any nested in it. */
function flattenTemplate({ content }: Element): void {
  flattenChildren(content!, (inner) => moveChildren(inner.content!, content!, inner.nextSibling));
}

/**
 * Lays all that is nested in `element` side by side in it. Its text can then no longer be judged visible or hidden,
 * but it is still read for the injection flag, and its style sheets and boxes still act on the rest of the mail.
 */
export function flatten(element: Element): void {
  if (element.content) flattenTemplate(element);
  else flattenChildren(element, flattenTemplate);
}
