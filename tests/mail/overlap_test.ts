import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Allowance } from "../../src/mail/limits.ts";
import { shapeMessage } from "../../src/mail/mod.ts";
import { type Interval, Intervals } from "../../src/mail/visibility/intervals.ts";

Deno.test("property: a search of intervals tries exactly those that touch it", async () => {
  const interval = fc.tuple(fc.integer({ min: -50, max: 50 }), fc.oneof(fc.nat(12), fc.constant(Infinity)))
    .map(([start, length]): Interval => [start, start + length]);
  await fc.assert(
    fc.asyncProperty(fc.array(interval, { maxLength: 40, size: "max" }), interval, (all, wanted) => {
      const tried = new Set<Interval>();
      new Intervals(all, (each) => each, new Allowance(all.length, "too many were tried")).some(wanted, (each) => {
        tried.add(each);
        return false;
      });
      assert.deepEqual(tried, new Set(all.filter(([start, end]) => start <= wanted[1] && end >= wanted[0])));
    }),
    { seed: 5, numRuns: 300 },
  );
});

// The work that a mail may take grows in line with its size, so comparing every text with every box ends in a notice.
Deno.test("overlap: thousands of positioned boxes are each judged, within the limit on work", () => {
  const card = (index: number): string =>
    `<div style="position:relative;height:40px"><b style="position:absolute;color:#fff">Card${index}</b>` +
    `<div style="position:absolute;inset:0;z-index:${index % 2 ? 1 : -1};background:#000"></div></div>`;
  const { body } = shapeMessage({ html: Array.from({ length: 8000 }, (_, index) => card(index)).join("") });
  assert.deepEqual(body.match(/Card\d+/g), Array.from({ length: 4000 }, (_, index) => `Card${2 * index}`));
});
