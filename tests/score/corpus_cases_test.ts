import assert from "node:assert/strict";
import { judge, parseCases } from "./corpus_cases.ts";

Deno.test("phrases are compared by their letters and digits alone", () => {
  const verdict = judge("**Hel**lo,\nWÖRLD 2", { keep: ["hello wörld 2", "goodbye"], drop: ["lo wö", "world"] });
  assert.deepEqual(verdict, { lost: ["goodbye"], leaked: ["lo wö"] });
});

Deno.test("a bad line is named with its file and its fault", () => {
  const good = JSON.stringify({ id: "a", text: "Hi", keep: ["Hi"], drop: [] });
  assert.equal(parseCases(`${good}\n\n${good}\n`, "x.jsonl").length, 2);
  assert.throws(() => parseCases(`${good}\n{`, "x.jsonl"), /line 2 of "x.jsonl": it is not JSON/);
  assert.throws(() => parseCases('{"id":"a","keep":[],"drop":[]}', "x.jsonl"), /needs "text" or "html"/);
  assert.throws(() => parseCases('{"id":"a","text":"","drop":[]}', "x.jsonl"), /keep/);
});
