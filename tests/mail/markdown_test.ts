import assert from "node:assert/strict";
import { shapeMessage } from "../../src/mail/mod.ts";

const markdown = (html: string): string => shapeMessage({ html }, { includeQuoted: true }).body;

Deno.test("markdown: headings, emphasis, lists and quotes", () => {
  assert.equal(
    markdown(`<h2>Plan <b>B</b></h2><p>Be <b>there </b>at <i>six</i>, not <s>five</s>.</p>
      <ol start="3"><li>Eat<ul><li>Soup</li></ul></li><li hidden>Secret</li><li><p>Go</p></li></ol>
      <blockquote>One<blockquote>Two</blockquote></blockquote>`),
    "## Plan B\n\nBe **there** at *six*, not ~~five~~.\n\n3. Eat\n   - Soup\n4. Go\n\n> One\n>\n> > Two",
  );
});

Deno.test("markdown: a list directly inside a list is indented", () => {
  assert.equal(markdown("<ul><li>a</li><ul><li>b</li></ul><li>c</li></ul>"), "- a\n  - b\n- c");
});

Deno.test("markdown: lines follow the page, with no runs of blank lines", () => {
  assert.equal(
    markdown("<div>a</div><div>b</div><div><br></div><br><br><p>&nbsp;</p><div>c<br>d</div>"),
    "a\nb\n\nc\nd",
  );
  assert.equal(markdown(`<span style="display:block">a</span>b<div style="display:inline">c</div>`), "a\nbc");
  assert.equal(markdown(`<div style="white-space:pre-wrap">a\n  b</div>`), "a\n  b");
});

Deno.test("markdown: codes and literal text are not escaped", () => {
  const text = String.raw`Use AB_12*3 [today] in C:\temp, vec![1] # 1. -x`;
  assert.equal(markdown(`<p>${text}</p>`), text);
});

Deno.test("markdown: code keeps its white space, inside a fence that it cannot close", () => {
  assert.equal(markdown("<pre>if a:\n    b  = 1\n```\n\tc</pre>"), "````\nif a:\n    b  = 1\n```\n\tc\n````");
  assert.equal(markdown("Run <code>a `b`</code>"), "Run `` a `b` ``");
});

Deno.test("markdown: a layout table becomes plain lines", () => {
  const html = `<table><tr><td><table><tr><td>Hello</td></tr></table></td><td>Side</td></tr>
    <tr><td>Total</td><td></td><td>$5</td></tr></table>`;
  assert.equal(markdown(html), "Hello\nSide\nTotal $5");
});

Deno.test("markdown: a data table keeps its columns", () => {
  const html = `<table><caption>Order</caption><tr><th>Item<th>Qty<th>Price<tr><td rowspan="2">A|B<td>2<td>$4
    <tr><td>1<td>$2<tr><td colspan="2">Total<td>$6<tr><td colspan="999999999">Thanks</table>`;
  assert.equal(
    markdown(html),
    "Order\n\n| Item | Qty | Price |\n|-|-|-|\n| A\\|B | 2 | $4 |\n| | 1 | $2 |\n| Total | | $6 |\n| Thanks | | |",
  );
});

Deno.test("markdown: links keep their exact address", () => {
  const url = `https://example.com/a_b*c(1)?token=${"x-Y_".repeat(200)}&next=%2F#top`;
  assert.equal(
    markdown(`<a href="${url}" title="Unseen"><table><td><b>Reset</b> it</table></a>`),
    `[Reset it](${url})`,
  );
  assert.equal(markdown(`See <a href="${url}">${url}</a>.`), `See ${url}.`);
  assert.equal(markdown(`<a href="mailto:ann@example.com">ann@example.com</a>`), "ann@example.com");
  assert.equal(markdown(`<a href="https://example.com/a)b">x</a>`), "[x](<https://example.com/a)b>)");
});

Deno.test("markdown: a link that names another host shows both", () => {
  assert.equal(
    markdown(`<a href="https://evil.test/">https://bank.test</a>`),
    "[https://bank.test](https://evil.test/)",
  );
  assert.equal(
    markdown(`<a href="https://evil.test/">a](https://bank.test) [b</a>`),
    String.raw`[a\](https://bank.test) \[b](https://evil.test/)`,
  );
});

Deno.test("markdown: a link around long content keeps its lines and its address", () => {
  const text = "word ".repeat(80).trim();
  assert.equal(
    markdown(`<a href="https://example.com/"><h1>Title</h1><p>${text}</p></a>`),
    `# Title\n\n${text}\n\n[link](https://example.com/)`,
  );
});

Deno.test("markdown: links to code or data keep only their text", () => {
  for (
    const href of ["javascript:alert(1)", " JaVa\tScript://x", "data:text/html,x", "&amp;#106;avascript:x", "#top"]
  ) {
    assert.equal(markdown(`<a href="${href}">Go</a>`), "Go");
  }
});

Deno.test("markdown: images go, but one that is all of a link gives it a label", () => {
  assert.equal(markdown(`a<img src="https://example.com/a.png" alt="Unseen">b`), "a b");
  assert.equal(
    markdown(`<a href="https://example.com/"><img src="cid:a" alt="Buy"></a>`),
    "[Buy](https://example.com/)",
  );
  assert.equal(
    markdown(`<a href="https://example.com/"><img src="cid:a" width="200"></a>`),
    "[image](https://example.com/)",
  );
  assert.equal(markdown(`<a href="https://example.com/"><img src="cid:a" alt="Pixel" width="1" height="1"></a>`), "");
  assert.equal(markdown(`<a href="https://example.com/"><span hidden>Gone</span></a>`), "");
});

Deno.test("markdown: an emoji sent as a picture, and raised digits, keep their meaning", () => {
  assert.equal(
    markdown(`Only $19<sup>99</sup> <img src="cid:a" alt="🎉"> on the 1<sup>st</sup>`),
    "Only $19^99 🎉 on the 1st",
  );
});

Deno.test("markdown: literal text cannot become an image or a script link", () => {
  const attempts = [
    ...["![a](https://example.com/a.png)", "![a]\n\n[a]: https://example.com/a.png", "!\u200b[a](//example.com)"],
    ...[
      "<IMG src=//example.com>",
      `<td title=">" background="//example.com">`,
      "[a](javascript:x)",
      "<data:text/html,x>",
    ],
  ];
  for (const text of attempts) {
    for (const body of [shapeMessage({ text }).body, markdown(`<pre>${text.replaceAll("<", "&lt;")}</pre>`)]) {
      assert.doesNotMatch(body, /!\[|<img|<td|[(<](?:javascript|data):/i);
    }
  }
  assert.equal(markdown(`Now!<a href="https://example.com/">Buy</a>`), "Now! [Buy](https://example.com/)");
});

Deno.test("markdown: long URLs are shortened on request, visibly and with their real host", () => {
  const shorten = (text: string): string => shapeMessage({ text }, { shortenUrls: true }).body;
  assert.equal(
    shorten(`Go to https://example.com/${"a".repeat(99)}.`),
    `Go to https://example.com/${"a".repeat(28)}….`,
  );
  assert.equal(shorten(`https://bank.test.${"a".repeat(99)}@evil.test/x`), "https://…@evil.test/x");
  assert.equal(shorten("https://example.com/short?a=1"), "https://example.com/short?a=1");
  const html = `<a href="https://example.com/${"a".repeat(99)}">Go</a>`;
  assert.equal(shapeMessage({ html }, { shortenUrls: true }).body, `[Go](https://example.com/${"a".repeat(28)}…)`);
});

Deno.test("markdown: text that a margin or padding keeps apart is not run together", () => {
  const row = `<span style="margin-right:12px">Qty 2</span><span>15.00</span>`;
  assert.equal(markdown(row), "Qty 2 15.00");
  assert.match(markdown(`<table><tr><th>A<th>B<tr><td>Mug<td>${row}</table>`), /\| Qty 2 15\.00 \|/);
  assert.equal(markdown(`Run <code style="padding:4px">ls</code>.`), "Run `ls`.");
});

Deno.test("markdown: a struck price stays struck, however it is written and wherever it is", () => {
  assert.equal(markdown(`<b><span style="text-decoration:line-through">$30</span> $9</b>`), "~~$30~~ **$9**");
  assert.equal(
    markdown(`<table><tr><th>Item<th>Price<tr><td>Mug<td><s>$30</s> $9<sup>99</sup></table>`).split("\n")[2],
    "| Mug | ~~$30~~ $9^99 |",
  );
});

Deno.test("markdown: a code in boxes is one line, and a tick in a data table is not an empty cell", () => {
  assert.equal(markdown("<table><tr><td>4<td>8<td>2<td>9</table>"), "4 8 2 9");
  assert.match(markdown(`<table><tr><th>Plan<th>SSO<tr><td>Pro<td><img src="cid:a" alt="Yes"></table>`), /Pro \| Yes/);
});

Deno.test("markdown: a label that only repeats its target is not written twice", () => {
  assert.equal(markdown(`<a href="https://example.com/">example.com</a>`), "https://example.com/");
  assert.equal(markdown(`<a href="tel:+15550100">+1 555-0100</a>`), "+1 555-0100");
});
