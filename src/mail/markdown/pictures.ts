import { cutEnd } from "../../support/cut.ts";
import { removeInvisible } from "../../support/unicode.ts";
import { type Element, isText, Node } from "../dom.ts";
import { collapse } from "./outline.ts";

// Alternative text is not seen once a picture loads, so it gets little room.
const MAX_LABEL_LENGTH = 60;
const MAX_DESCRIPTION_LENGTH = 200;
const MAX_DESCRIPTIONS = 20;

function altOf(image: Element, maxLength: number): string {
  const alt = image.getAttribute("alt");
  return alt ? cutEnd(collapse(removeInvisible(alt)).trim(), maxLength) : "";
}

/** The alternative text of `image`, cut to the length of a button's label. */
export function labelOf(image: Element): string {
  return altOf(image, MAX_LABEL_LENGTH);
}

/** The emoji that `image` draws, if it is one: some clients send each emoji as a picture. */
export function emojiOf(image: Element): string {
  const alt = image.getAttribute("alt") ?? "";
  return /^[^ -~]{1,16}$/.test(alt) && /^\p{RGI_Emoji}$/v.test(alt) ? alt : "";
}

interface Picture {
  image: Element;
  isLinked: boolean;
}

/** Adds the pictures under `parent` to `found`. Stops and returns false at the first word. */
function collectPictures(parent: Node, isLinked: boolean, found: Picture[]): boolean {
  for (let child = parent.firstChild; child; child = child.nextSibling) {
    if (isText(child) && /[^\s\u2800]/.test(child.data)) return false;
    if (child.localName === "img") {
      if (emojiOf(child)) return false;
      found.push({ image: child, isLinked });
    }
    if (!collectPictures(child, isLinked || child.localName === "a" && child.hasAttribute("href"), found)) return false;
  }
  return true;
}

/**
 * Where `body` shows pictures and no words, writes the alternative text of each beside it and returns those texts.
 * Any other body is left alone.
 */
export function describePictures(body: Element): string[] | undefined {
  const pictures: Picture[] = [];
  if (!collectPictures(body, false, pictures) || pictures.length === 0) return undefined;
  const descriptions: string[] = [];
  for (const { image, isLinked } of pictures) {
    const alt = altOf(image, MAX_DESCRIPTION_LENGTH);
    if (!alt || descriptions.includes(alt)) continue;
    descriptions.push(alt);
    // A link already takes its label from its picture.
    if (!isLinked) image.parentNode!.insertBefore(new Node("#text", `[Picture: ${alt}]`), image);
    if (descriptions.length === MAX_DESCRIPTIONS) break;
  }
  return descriptions;
}
