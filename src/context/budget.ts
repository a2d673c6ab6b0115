import { cutMiddle } from "../support/cut.ts";
import { estimateTokens } from "./tokens.ts";

/** Under 2,000 tokens and so under 8,000 characters, with room for a late warning. */
const TOTAL_TOKENS = 1950;
const RESERVED_TOKENS = 500;
/** A body cut to less than this says too little, and fewer mails serve the reader better. */
const USEFUL_CHARS = 200;
const MAX_BODY_CHARS = 600;
const CLOSE_ENOUGH_CHARS = 8;

/** Bodies travel inside JSON, where quotes and line breaks cost more. */
function costOf(body: string): number {
  return estimateTokens(JSON.stringify(body).slice(1, -1));
}

function roomBeside(frame: string): number {
  return TOTAL_TOKENS - Math.max(RESERVED_TOKENS, estimateTokens(frame));
}

function costWithin(bodies: string[], maxChars: number): number {
  return bodies.reduce((sum, body) => sum + costOf(cutMiddle(body, maxChars)), 0);
}

/** Whether these bodies, cut no shorter than is useful, fit the budget beside `frame`, which is all other text. */
export function fitsUsefully(bodies: string[], frame: string): boolean {
  return costWithin(bodies, USEFUL_CHARS) <= roomBeside(frame);
}

/** The greatest length to which all bodies can be cut and fit, so that short ones pass on what they do not need. */
function longestThatFits(bodies: string[], room: number): number {
  if (costWithin(bodies, MAX_BODY_CHARS) <= room) return MAX_BODY_CHARS;
  let fits = costWithin(bodies, USEFUL_CHARS) <= room ? USEFUL_CHARS : 0;
  let tooLong = MAX_BODY_CHARS;
  while (tooLong - fits > CLOSE_ENOUGH_CHARS) {
    const middle = Math.floor((fits + tooLong) / 2);
    if (costWithin(bodies, middle) <= room) fits = middle;
    else tooLong = middle;
  }
  return fits;
}

/**
 * Fits a digest into the token budget: cuts the bodies, and drops mails from the end rather than cut them too short.
 * `frame` gives the whole text for the first `count` mails with empty bodies. The first always stays.
 */
export function fitBodies(bodies: string[], frame: (count: number) => string): string[] {
  let count = bodies.length;
  while (count > 1 && !fitsUsefully(bodies.slice(0, count), frame(count))) count--;
  const kept = bodies.slice(0, count);
  const maxChars = longestThatFits(kept, roomBeside(frame(count)));
  return kept.map((body) => cutMiddle(body, maxChars));
}
