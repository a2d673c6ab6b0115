import { type Element, isElement, type Node } from "../dom.ts";
import type { Appearances } from "../visibility/appearance.ts";
import { linkTarget } from "./urls.ts";

/** Each relative link repeats the base, so a longer one could blow a small mail up. */
const MAX_BASE_LENGTH = 250;

/** What writing an element as Markdown needs to know of the page that it is on. */
export interface Page {
  readonly appearances: Appearances;
  /** The address that relative links start from, if the page names one. */
  readonly base: string | undefined;
  /** Whether to write a link that is only a picture with no alternative text. */
  readonly keepsUnlabelledLinks: boolean;
  /** Whether to leave out the marks that mean nothing to a person. */
  readonly asPlainText: boolean;
}

function firstBase(parent: Node): Element | undefined {
  for (let child = parent.firstChild; child; child = child.nextSibling) {
    if (!isElement(child)) continue;
    const found = child.localName === "base" && child.hasAttribute("href") ? child : firstBase(child);
    if (found) return found;
  }
  return undefined;
}

/** The web address in the first `<base>` under `root`. */
export function baseOf(root: Node): string | undefined {
  const url = URL.parse(firstBase(root)?.getAttribute("href") ?? "");
  return url && /^https?:$/.test(url.protocol) && url.href.length <= MAX_BASE_LENGTH ? url.href : undefined;
}

/** Where `element` leads, if it is a link that leads anywhere. */
export function targetOf(element: Element, { base }: Page): string | undefined {
  if (element.localName !== "a") return undefined;
  const target = linkTarget(element.getAttribute("href") ?? "");
  // An absolute address is not parsed again, so that it stays exact.
  if (!target || !base || URL.canParse(target)) return target;
  return URL.parse(target, base)?.href;
}
