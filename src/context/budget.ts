import { cutMiddle } from "../support/cut.ts";
import { estimateTokens } from "./tokens.ts";

/** Under 2,000 tokens and so under 8,000 characters, with room for a late warning. */
const TOTAL_TOKENS = 1950;
const RESERVED_TOKENS = 500;
/** A body cut to less than this says too little to be worth its metadata. */
const USEFUL_TOKENS = 20;
const MAX_BODY_CHARS = 600;

/** Bodies travel inside JSON, where quotes and line breaks cost more. */
function costOf(body: string): number {
  return estimateTokens(JSON.stringify(body).slice(1, -1));
}

/** The most that any body may cost, once cheaper bodies have passed on what they do not need. */
function fairShare(costs: number[], room: number): number {
  const ascending = costs.toSorted((a, b) => a - b);
  for (const [index, cost] of ascending.entries()) {
    const share = room / (ascending.length - index);
    if (cost > share) return share;
    room -= cost;
  }
  return Infinity;
}

function cutToCost(body: string, tokens: number): string {
  for (let length = MAX_BODY_CHARS;;) {
    const cut = cutMiddle(body, length);
    const cost = costOf(cut);
    if (cost <= tokens || cut === "") return cut;
    length = Math.max(0, Math.min(cut.length - 1, Math.floor(cut.length * tokens / cost)));
  }
}

/**
 * Fits a digest into the token budget: cuts the bodies, and drops mails from the end once cutting would make the
 * bodies useless. `frame` gives the whole text for the first `count` mails with empty bodies. The first always stays.
 */
export function fitBodies(bodies: string[], frame: (count: number) => string): string[] {
  const costs = bodies.map((body) => costOf(cutMiddle(body, MAX_BODY_CHARS)));
  for (let count = bodies.length; count > 0; count--) {
    const room = TOTAL_TOKENS - Math.max(RESERVED_TOKENS, estimateTokens(frame(count)));
    const share = fairShare(costs.slice(0, count), room);
    if (share >= USEFUL_TOKENS || count === 1) return bodies.slice(0, count).map((body) => cutToCost(body, share));
  }
  return [];
}
