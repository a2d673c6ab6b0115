/** The longest body that is shaped, in UTF-16 code units, not counting inline images. */
export const MAX_BODY_LENGTH = 2_000_000;
/** The deepest nesting of elements that is shown. Browsers stop nesting at 512. */
export const MAX_DEPTH = 500;
/** Ends a body that lacks some text for that reason. */
export const TOO_DEEP_NOTICE =
  `[Part of this message is not shown because its markup is nested more than ${MAX_DEPTH} levels deep.]`;
/** The most elements in one mail. */
export const MAX_ELEMENTS = 200_000;
/** The most attributes on one element. */
export const MAX_ATTRIBUTES = 5_000;
/** The deepest nesting of CSS blocks, functions and custom-property references. */
const MAX_CSS_DEPTH = 100;

/** Thrown when a mail passes a limit. The message completes the sentence "This message is not shown because …". */
export class OverLimitError extends Error {
  override name = "OverLimitError";
}

/** A count of steps that grows in line with the input, so that no mail can buy more than linear work. */
export class Allowance {
  #left: number;
  readonly #reason: string;

  constructor(steps: number, reason: string) {
    this.#left = steps;
    this.#reason = reason;
  }

  /** Uses up `steps`, and throws {@linkcode OverLimitError} when there are none left. */
  spend(steps: number): void {
    this.#left -= steps;
    if (this.#left < 0) throw new OverLimitError(this.#reason);
  }
}

/** The work that matching selectors and expanding custom properties may take for `length` characters of HTML. */
export function styleAllowance(length: number): Allowance {
  return new Allowance(1_000_000 + 8 * length, "its styles are too complex");
}

/** How much markup the parser may build from `length` characters. It repeats unclosed tags in each new block. */
export function markupAllowance(length: number): Allowance {
  return new Allowance(1_000_000 + 2 * length, "its markup is too complex");
}

/** Throws {@linkcode OverLimitError} when CSS is nested past the limit. */
export function checkCssDepth(depth: number): void {
  if (depth > MAX_CSS_DEPTH) throw new OverLimitError("its styles are nested too deeply");
}

// Only inside quotes or `url(` may the payload wrap: elsewhere the next line is prose.
const QUOTED_IMAGE =
  /(["'(]data:(?:image|font|application)\/[\w.+;=-]{1,100};base64,)[\w+/=%\r\n-]{64}[\w+/=%\r\n-]*/gi;
const BARE_IMAGE = /(data:(?:image|font|application)\/[\w.+;=-]{1,100};base64,)[\w+/=%-]{64}[\w+/=%-]*/gi;

/** Empties the `data:` URIs of inline images and fonts, which can be megabytes long and are never shown as text. */
export function withoutInlineData(body: string): string {
  return /;base64,/.test(body) ? body.replace(QUOTED_IMAGE, "$1…").replace(BARE_IMAGE, "$1…") : body;
}
