import type { Allowance } from "../limits.ts";

/** A stretch of a line, both ends included. It may be endless. */
export type Interval = readonly [start: number, end: number];

interface Entry<T> {
  readonly item: T;
  readonly start: number;
  readonly end: number;
  /** The furthest end in the part of the list that this entry is the middle of. */
  reach: number;
}

/**
 * Finds the items that touch an interval without trying them all. They are sorted by their start and searched by
 * halves, and a half is skipped when all of it ends too early or starts too late.
 */
export class Intervals<T> {
  readonly #entries: Entry<T>[] = [];
  readonly #allowance: Allowance;

  constructor(items: Iterable<T>, intervalOf: (item: T) => Interval, allowance: Allowance) {
    this.#allowance = allowance;
    for (const item of items) {
      const [start, end] = intervalOf(item);
      if (start <= end) this.#entries.push({ item, start, end, reach: end });
    }
    this.#entries.sort((one, other) => one.start - other.start);
    this.#measure(0, this.#entries.length);
  }

  /** Whether any item that touches `interval` passes `test`. Each test is paid from the allowance. */
  some(interval: Interval, test: (item: T) => boolean): boolean {
    return this.#search(0, this.#entries.length, interval[0], interval[1], test);
  }

  #measure(from: number, to: number): number {
    if (from === to) return -Infinity;
    const middle = (from + to) >> 1;
    const entry = this.#entries[middle]!;
    entry.reach = Math.max(entry.end, this.#measure(from, middle), this.#measure(middle + 1, to));
    return entry.reach;
  }

  /** Later items are tried first, since in a pile of boxes the last one covers the rest. */
  #search(from: number, to: number, start: number, end: number, test: (item: T) => boolean): boolean {
    if (from === to) return false;
    const middle = (from + to) >> 1;
    const entry = this.#entries[middle]!;
    if (!(entry.reach >= start)) return false;
    if (entry.start <= end) {
      if (this.#search(middle + 1, to, start, end, test)) return true;
      if (entry.end >= start) {
        this.#allowance.spend(1);
        if (test(entry.item)) return true;
      }
    }
    return this.#search(from, middle, start, end, test);
  }
}
