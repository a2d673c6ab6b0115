import assert from "node:assert/strict";
import { styleAllowance } from "../../src/mail/limits.ts";
import { parseHtml } from "../../src/mail/parse.ts";
import { surveyDocument } from "../../src/mail/survey.ts";
import { pruneHidden } from "../../src/mail/visibility/prune.ts";

Deno.test("appearance: colours and list markers come from style sheets too", () => {
  const html = `<style>.x{color:red;background:#ff0;list-style:inside none lower-alpha}</style><ol class="x"><li>One`;
  const document = parseHtml(html);
  const { appearances } = pruneHidden(document, surveyDocument(document, html).styles, styleAllowance(html.length));
  const list = document.body!.firstElementChild!;
  const found = [list, list.firstElementChild!].map((element) => appearances.get(element)!);
  const red = { r: 255, g: 0, b: 0, a: 1 };
  assert.deepEqual(found.map(({ color, background, listStyle }) => [color, background, listStyle]), [
    [red, { ...red, g: 255 }, "lower-alpha"],
    [red, undefined, ""],
  ]);
});
