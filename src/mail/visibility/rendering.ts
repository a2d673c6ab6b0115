// What HTML shows of an element, whatever the styles say.
import { SVG } from "../css/defaults.ts";
import { identOf, isDelim, nameSet } from "../css/values.ts";
import { type Element, isElement, type Node } from "../dom.ts";
import type { Style } from "./style.ts";

/** Elements whose content is source code, metadata, or a fallback for browsers that lack a feature. */
const NEVER_SHOWN = nameSet(
  `head title style script template noscript noembed noframes frameset iframe canvas video audio
  meter progress annotation annotation-xml`,
);
const SVG_SHOWN = nameSet("svg g a switch text tspan textPath foreignObject");
const SVG_TEXT = nameSet("text tspan textPath");
const MATHML = "http://www.w3.org/1998/Math/MathML";
const MATHML_TEXT = nameSet("mi mn mo ms mtext");
const INPUTS_WITHOUT_TEXT = nameSet("hidden password checkbox radio range color file image");

/** Whether `element` is of a kind that is never shown as text. */
export function isNeverShown(element: Element): boolean {
  return element.namespaceURI === SVG ? !SVG_SHOWN.has(element.localName) : NEVER_SHOWN.has(element.localName);
}

function childNamed(parent: Element, name: string): Element | null {
  let child = parent.firstElementChild;
  while (child && child.localName !== name) child = child.nextElementSibling;
  return child;
}

/** A closed drop-down shows one option. */
function chosenOption(select: Element): (child: Node) => boolean {
  const options: Element[] = [];
  for (let child = select.firstElementChild; child; child = child.nextElementSibling) {
    if (child.localName === "option") options.push(child);
    for (let inner = child.firstElementChild; inner; inner = inner.nextElementSibling) options.push(inner);
  }
  const chosen = options.findLast((option) => option.hasAttribute("selected")) ?? options[0];
  return (child) => child === chosen || (child.localName === "optgroup" && child === chosen?.parentNode);
}

function isDropDown(element: Element | null): boolean {
  return element?.localName === "select" && !element.hasAttribute("multiple") &&
    !(Number(element.getAttribute("size")) > 1);
}

/** Which children of `element` are shown. Undefined when all are. */
export function shownChildren(element: Element, style: Style): ((child: Node) => boolean) | undefined {
  const tag = element.localName;
  const skipsContent = style.keyword("content-visibility") === "hidden" &&
    !/^(?:inline|contents|table(?!-cell).*)$/.test(style.display);
  const isReplaced = style.values("content").some((value) => value.kind === "url" || value.name === "url");
  if (skipsContent || isReplaced || style.display === "table-column") return () => false;
  if (style.display === "table-column-group") return (child) => child.localName === "col";
  // A shadow root is shown in place of the children. Mail has no honest use for one, so its slots are not followed.
  const first = element.firstElementChild;
  if (first?.localName === "template" && first.hasAttribute("shadowrootmode")) {
    return () => false;
  }
  if (element.namespaceURI === SVG) {
    const holdsText = SVG_TEXT.has(tag) || tag === "foreignObject" ||
      (tag === "a" && SVG_TEXT.has(element.parentElement!.localName));
    return holdsText ? undefined : isElement;
  }
  if (element.namespaceURI === MATHML) return MATHML_TEXT.has(tag) ? undefined : isElement;
  if (tag === "details" && !element.hasAttribute("open")) {
    const summary = childNamed(element, "summary");
    return (child) => child === summary;
  }
  // An embedded object always loads. Any other is blocked, and shows its fallback.
  if (tag === "object" && /^\s*data:/i.test(element.getAttribute("data") ?? "")) return () => false;
  if (isDropDown(element)) return chosenOption(element);
  return tag === "optgroup" && isDropDown(element.parentElement) ? chosenOption(element) : undefined;
}

/** The text that a form field shows. */
export function fieldText(element: Element): string {
  if (element.localName !== "input" || INPUTS_WITHOUT_TEXT.has(element.getAttribute("type")?.toLowerCase() ?? "")) {
    return "";
  }
  const isButton = /^(?:submit|button|reset)$/i.test(element.getAttribute("type") ?? "");
  // A field is one short line: the rest of a long value is scrolled out of sight.
  return (element.getAttribute("value") || element.getAttribute("placeholder") || "").slice(
    0,
    isButton ? undefined : 100,
  );
}

/** The text that a `::before` or `::after` with `style` adds to `owner`. Undefined when it makes no box. */
export function generatedText(owner: Element, style: Style): string | undefined {
  const content = style.values("content");
  if (content.length === 0 || /^(?:none|normal|initial|inherit)$/.test(identOf(content[0]))) return undefined;
  let text = "";
  for (const value of content) {
    // What follows a slash is for screen readers.
    if (isDelim(value, "/")) break;
    if (value.kind === "string") text += value.text;
    if (value.kind === "function" && value.name === "attr") {
      text += owner.getAttribute(identOf(value.children[0])) ?? "";
    }
  }
  // Icon fonts draw private-use characters, which mean nothing as text.
  return text.replace(/\p{Private_Use}/gu, "");
}
