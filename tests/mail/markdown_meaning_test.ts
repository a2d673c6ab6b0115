import assert from "node:assert/strict";
import { shapeMessage } from "../../src/mail/mod.ts";

const markdown = (html: string): string => shapeMessage({ html }).body;
const shorten = (text: string): string => shapeMessage({ text }, { shortenUrls: true }).body;

Deno.test("markdown: list items have the labels that a browser gives them", () => {
  const cases = {
    '<ol type="a" start="26"><li>x<li>y': "z. x\naa. y",
    '<ol type="I" start="1993"><li>x<li>y': "MCMXCIII. x\nMCMXCIV. y",
    '<ol type="1" style="LIST-STYLE: inside lower-roman"><li>x<li style="list-style-type:upper-alpha">y': "i. x\nB. y",
    '<ol><li value="9">x<li>y': "9. x\n10. y",
    "<ol reversed><li>x<li hidden>z<li>y": "2. x\n1. y",
    '<ol type="a" start="0"><li>x<li>y': "0. x\na. y",
    '<ol style="list-style:none"><li>x': "- x",
    '<ol><li>x<ol type="a"><li>y</ol><li>z': "1. x\n   a. y\n2. z",
  };
  for (const [html, expected] of Object.entries(cases)) assert.equal(markdown(html), expected, html);
});

Deno.test("markdown: a table's head comes first and its foot last, wherever they are written", () => {
  const html = "<table><tfoot><tr><td>Sum<td>3<tbody><tr><td>Tea<td>3<thead><tr><th>Item<th>Price</table>";
  assert.equal(markdown(html), "| Item | Price |\n|-|-|\n| Tea | 3 |\n| Sum | 3 |");
  assert.equal(markdown("<table><tfoot><tr><td>Last<tbody><tr><td>First</table>"), "First\nLast");
});

Deno.test("markdown: letters in a symbol font become the signs that they draw", () => {
  const cases = {
    'Paid <span style="font-family:Wingdings">ü</span>': "Paid ✓",
    '<font face="Wingdings 2, serif"><b>O</b></font> Late': "**✗** Late",
    '<span style="font:12pt/1 Wingdings">&#xF04A;</span>': "🙂",
    '5 <span style="font-family:&quot;Symbol&quot;">m</span>g': "5 μg",
    '<span style="font-family:Symbol">·<span style="font:7pt Times"> a</span></span>': "• a",
    '<span style="font-family:Arial,Wingdings">J</span>': "J",
    '<span style="font-family:Wingdings">Call me later</span>': "Call me later",
  };
  for (const [html, expected] of Object.entries(cases)) assert.equal(markdown(html), expected, html);
});

Deno.test("markdown: a relative link starts from the page's base, if that is a web address", () => {
  const link = (base: string, href: string): string => markdown(`<base href="${base}"><a href="${href}">Go</a>`);
  assert.equal(link("https://example.com/a/b", "../c?d"), "[Go](https://example.com/c?d)");
  assert.equal(link("https://example.com/", "HTTPS://Example.org/./a"), "[Go](HTTPS://Example.org/./a)");
  assert.equal(link("javascript://x/", "a"), "[Go](a)");
});

Deno.test("markdown: a picture link with no label goes, unless it is all there is or everything is asked for", () => {
  const link = '<a href="https://example.com/"><img src="cid:a" width="24" height="24"></a>';
  assert.equal(markdown(`News${link}today`), "News today");
  assert.equal(markdown(link), "[image](https://example.com/)");
  assert.equal(shapeMessage({ html: `News${link}` }, { includeQuoted: true }).body, `News ${markdown(link)}`);
});

Deno.test("markdown: a body of pictures alone gives the alternative text of those that show", () => {
  const html = '<p><img alt="Half\u200b price"></p><img alt="Pixel" width="1" height="1"><img alt="Gone" hidden>' +
    '<p><a href="https://example.com/"><img alt="Shop"></a></p>';
  const { body, pictures } = shapeMessage({ html });
  assert.equal(body, "[Picture: Half price]\n\n[Shop](https://example.com/)");
  assert.deepEqual(pictures, ["Half price", "Shop"]);
  assert.deepEqual(shapeMessage({ html: "<img src=cid:a>" }).pictures, []);
  assert.equal(shapeMessage({ html: `${html}Hello` }).pictures, undefined);
});

Deno.test("markdown: shortening shows where a known wrapper leads", () => {
  const target = "https://example.com/a-b?c=1";
  const safeLink = (url: string): string =>
    `https://nam12.safelinks.protection.outlook.com/?url=${encodeURIComponent(url)}&data=05%7C01&reserved=0`;
  const wrapped = [
    safeLink(target),
    safeLink(`https://urldefense.com/v3/__${target}__;!!AbC!dEf$`),
    "https://urldefense.proofpoint.com/v2/url?u=https-3A__example.com_a-2Db-3Fc-3D1&d=DwMF&e=",
    `https://www.google.com/url?q=${encodeURIComponent(target)}&sa=D`,
    `https://secure-web.cisco.com/1AbC/${encodeURIComponent(target)}`,
    `https://protect.checkpoint.com/v2/r01/___${target}___.YzJ1`,
  ];
  for (const url of wrapped) {
    assert.equal(shorten(`See ${url}.`), `See ${target}.`);
    assert.equal(shapeMessage({ text: url }).body, url);
  }
  assert.equal(shorten("https://urldefense.com/v3/__https://example.com/a*b__;Iw!!c$"), "https://example.com/a…");
  assert.equal(shorten(`${target}<${safeLink(target)}>`), target);
  assert.equal(shorten(`[${target}](${safeLink(target)})`), target);
  assert.equal(shorten("https://google.com/url?q=https://example.com/%29%5Bx%5D"), "https://example.com/%29%5Bx%5D");
});

Deno.test("markdown: an unknown host cannot pass for the address that it names", () => {
  const urls = [
    "https://evil.test/?url=https://bank.test",
    "https://a.safelinks.protection.outlook.com.evil.test/?url=https://bank.test",
    "https://www.google.com/url?q=https://bank.test&url=https://evil.test",
    "https://www.google.com/url?q=javascript:x",
    "https://urldefense.com/v3/__https://bank.test*evil.test/__;QA!!c$",
  ];
  for (const url of urls) assert.equal(shorten(url), url);
});

Deno.test("a style sheet can letter a list", () => {
  const html = "<style>.options{list-style:lower-alpha}</style><ol class=options><li>Rail<li>Road</ol>";
  assert.equal(shapeMessage({ html }).body, "a. Rail\nb. Road");
});
