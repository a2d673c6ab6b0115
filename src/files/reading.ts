import { type ShapedMessage, shapeMessage, type ShapeOptions } from "../mail/mod.ts";
import { MAX_TEXT_LENGTH, shapeInTime, tooMuchText } from "./limits.ts";

/** `main`, with all that was found in `other`, another part of the same mail or file. */
export function withFindings(main: ShapedMessage, other: ShapedMessage): ShapedMessage {
  return {
    ...main,
    truncated: main.truncated || other.truncated,
    suspected_injection: main.suspected_injection || other.suspected_injection,
    reasons: [...new Set([...main.reasons, ...other.reasons])],
    removed: [...new Set([...main.removed, ...other.removed])],
  };
}

/** What a reader has found so far. It is filled as the reader goes, so that it is of use when a limit stops it. */
export class Reading {
  /** Postern's own sentences about the reading. */
  readonly notes: Set<string> = new Set();
  /** The pages that only an image can show. */
  readonly imagePages: number[] = [];
  #shown = "";
  #unseen = "";
  #hasHiddenText = false;

  /** Whether nothing has been shown yet. */
  get isEmpty(): boolean {
    return !/\S/.test(this.#shown);
  }

  /** Adds a line that a person sees. */
  show(line: string): void {
    const text = this.#shown === "" ? line : `\n${line}`;
    this.#shown += text.slice(0, this.#room);
    this.#checkRoom();
  }

  /** Adds text that is in the content but kept from a person's sight. Pieces are joined as they are. */
  hide(text: string): void {
    this.#hasHiddenText ||= /\S/.test(text);
    this.#unseen += text.slice(0, this.#room);
    this.#checkRoom();
  }

  /** Adds text that is no part of the content, such as a picture's description. It counts only for the flag. */
  judge(text: string | undefined): void {
    if (text) this.#unseen += `\n${text}\n`.slice(0, this.#room);
    this.#checkRoom();
  }

  /** Ends a paragraph or cell, so that its hidden words do not run into the next one's. */
  endPassage(): void {
    if (this.#unseen !== "") this.#unseen += "\n".slice(0, this.#room);
  }

  /** The shown text, cleaned as a mail's body is, and flagged on the unseen text too. */
  shape(options: ShapeOptions): ShapedMessage {
    const [shown, unseen] = shapeInTime(this.#shown.length + this.#unseen.length, () =>
      [
        shapeMessage({ text: this.#shown }, { ...options, includeQuoted: true }),
        shapeMessage({ text: this.#unseen }, { includeQuoted: true }),
      ] as const);
    return withFindings(shown, { ...unseen, truncated: false, removed: this.#hasHiddenText ? ["hidden_text"] : [] });
  }

  get #room(): number {
    return MAX_TEXT_LENGTH - this.#shown.length - this.#unseen.length;
  }

  #checkRoom(): void {
    if (this.#room <= 0) throw tooMuchText();
  }
}
