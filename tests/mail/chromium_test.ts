import assert from "node:assert/strict";
import { keepsPhrase } from "../browser/pages.ts";
import { readVerdicts } from "../browser/verdicts.ts";

Deno.test("chromium: no generated page that was read as Chromium shows it is now read otherwise", () => {
  const verdicts = readVerdicts();
  const agreed = verdicts.filter((verdict) => verdict.agreed);
  assert.ok(agreed.length >= 0.98 * verdicts.length, "too many pages were recorded as read wrongly");
  const wrong = agreed.filter(({ html, seen }) => keepsPhrase(html) !== seen);
  assert.deepEqual(wrong.map(({ html, seen }) => `${seen ? "lost" : "leaked"}: ${html}`), []);
});
