// The parts that phrases are built from. Each looks a bounded distance ahead, so matching is linear in the text.
import { type Folded, Mark } from "./fold.ts";
import { Words, words } from "./words.ts";

/** Whether the rest of a phrase matches from a position. */
export type Matcher = (text: Folded, at: number) => boolean;
/** One step of a phrase: a list of words, as `"this|that"` or ready-made, or a function of the steps after it. */
export type Step = string | Words | ((rest: Matcher) => Matcher);

/** A sequence of steps, with the words that it can start with. */
export interface Phrase {
  first: Words;
  matches: Matcher;
  /** Whether ordinary mail says this too, so that it counts only near a phrase of another kind. */
  isHint: boolean;
}

const atWordEdge: Matcher = (text, at) => (text.marks[at]! & Mark.Word) !== 0;

function chain(steps: readonly Step[], last: Matcher): Matcher {
  return steps.reduceRight((rest: Matcher, step): Matcher => {
    if (typeof step === "function") return step(rest);
    const list = typeof step === "string" ? words(step) : step;
    return (text, at) => list.match(text, at, rest);
  }, last);
}

/** A phrase that flags a mail by itself. Only tests of position may come before its first words. */
export function phrase(...steps: Step[]): Phrase {
  const ready = steps.map((step) => typeof step === "string" ? words(step) : step);
  return { first: ready.find((step) => step instanceof Words)!, matches: chain(ready, atWordEdge), isHint: false };
}

/** A phrase that needs a second, different sign nearby. */
export function hint(...steps: Step[]): Phrase {
  return { ...phrase(...steps), isHint: true };
}

/** A step that takes up no letters and lets the phrase go on where `test` holds. */
export function where(test: Matcher): Step {
  return (rest) => (text, at) => test(text, at) && rest(text, at);
}

/** Holds where any of the {@link Mark} bits in `marks` stands. */
export function marked(marks: number): Step {
  return where((text, at) => (text.marks[at]! & marks) !== 0);
}

/** Several steps as one. */
export function sequence(...steps: Step[]): Step {
  return (rest) => chain(steps, rest);
}

/** Any one of `steps`. */
export function either(...steps: Step[]): Step {
  return (rest) => {
    const branches = steps.map((step) => chain([step], rest));
    return (text, at) => branches.some((branch) => branch(text, at));
  };
}

/** `step` from zero to `times` times. */
export function upTo(times: number, step: Step): Step {
  return (rest) => {
    if (times === 0) return rest;
    const more = chain([step, upTo(times - 1, step)], rest);
    return (text, at) => rest(text, at) || more(text, at);
  };
}

/** Holds at the edge of a word, unless `steps` follow in the same clause. */
export function notBefore(...steps: Step[]): Step {
  const follows = chain(steps, atWordEdge);
  return where((text, at) => atWordEdge(text, at) && ((text.marks[at]! & Mark.Clause) !== 0 || !follows(text, at)));
}

/** Holds unless one of `list` comes right before, on the same line and in the same clause. */
export function notAfter(list: Words): Step {
  return where((text, at) => (text.marks[at]! & (Mark.Clause | Mark.Line)) !== 0 || !list.endsAt(text, at));
}

/** Skips whole words, up to `letters` letters, and stops at any of the `stops` marks. */
export function gap(letters: number, stops: number = Mark.Sentence): Step {
  return (rest) => (text, start) => {
    if (rest(text, start)) return true;
    const { marks } = text;
    for (let at = start; at < Math.min(start + letters, text.letters.length); at++) {
      // A full stop after a single letter is an initial, or part of a s.p.e.l.t out word.
      if (marks[at]! & stops && !(marks[at - 1]! & Mark.Word && text.letters.charCodeAt(at - 1) < 0x3040)) return false;
      if (marks[at + 1]! & Mark.Word && rest(text, at + 1)) return true;
    }
    return false;
  };
}

/** Skips whole words, up to `letters` letters, across sentences. */
export function soon(letters: number): Step {
  return gap(letters, 0);
}

/** Holds where one of the `marks` stands within the next `letters` letters. */
export function markedWithin(letters: number, marks: number): Step {
  return where((text, start) => {
    for (let at = start + 1; at <= start + letters; at++) if (text.marks[at]! & marks) return true;
    return false;
  });
}
