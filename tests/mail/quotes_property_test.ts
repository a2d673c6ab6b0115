import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseHtml } from "../../src/mail/parse.ts";
import { stripQuotedHtml } from "../../src/mail/quotes/html.ts";
import { stripQuotedText } from "../../src/mail/quotes/text.ts";

const RUNS = { seed: 20250304, numRuns: 300 };
const subjects = fc.constantFrom("", "Re: x", "Fwd: x", "VS: x", "x");
const lines = fc.array(
  fc.oneof(
    fc.constantFrom("", "--", "-- ", "> old", ">", "```", "____", "new words", "Sent from my iPhone", "P.S. more"),
    fc.constantFrom("On 4 Mar 2025 09:12, Mira wrote:", "From: a@example.com", "Sent: 4 March 2025 09:12", "wrote:"),
    fc.constantFrom("-----Original Message-----", "Begin forwarded message:"),
    fc.string({ unit: "grapheme", maxLength: 12 }),
  ),
  { minLength: 1, maxLength: 14 },
);

function hasWords(text: string): boolean {
  return /[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(text);
}

Deno.test("text only ever loses whole lines, and never all its words", async () => {
  await fc.assert(
    fc.property(lines, subjects, (source, subject) => {
      const body = source.join("\n");
      const { text, removed } = stripQuotedText(body, subject);
      assert.equal(hasWords(text), hasWords(body));
      if (removed.length === 0) assert.equal(text, body);
      let from = 0;
      for (const line of text.split("\n")) {
        from = source.findIndex((original, index) => index >= from && original.trimEnd() === line.trimEnd()) + 1;
        assert.ok(from > 0);
      }
    }),
    RUNS,
  );
});

Deno.test("an opening line of new text survives any markup after it", async () => {
  const tags = fc.constantFrom(
    "<br>",
    "<div>",
    "</div>",
    "<p>",
    "<pre>",
    "\n",
    "<hr>",
    "<td>",
    "<b>",
    "<blockquote type=cite>",
  );
  await fc.assert(
    fc.property(lines, fc.array(tags, { minLength: 14 }), subjects, (source, markup, subject) => {
      const rest = source.map((line, index) => line + markup[index]).join("");
      const body = parseHtml(`<div>Friday works for me.<br>${rest}`).body!;
      stripQuotedHtml(body, subject);
      assert.match(body.textContent, /^Friday works for me\./);
    }),
    RUNS,
  );
});
