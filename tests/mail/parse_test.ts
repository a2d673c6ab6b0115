import assert from "node:assert/strict";
import * as fc from "fast-check";
import { type DefaultTreeAdapterTypes, parse } from "parse5";
import type { Node } from "../../src/mail/dom.ts";
import { parseHtml } from "../../src/mail/parse.ts";

function outline(node: Node): unknown[] {
  const children: unknown[] = [];
  for (let child = (node.content ?? node).firstChild; child; child = child.nextSibling) children.push(outline(child));
  return [node.localName, node.data, node.attributes.map(({ name, value }) => `${name}=${value}`), children];
}

function plainOutline(node: DefaultTreeAdapterTypes.Node): unknown[] {
  if (node.nodeName === "#text" && "value" in node) return ["#text", node.value, [], []];
  if ("data" in node) return ["#comment", node.data, [], []];
  const attributes = "attrs" in node ? node.attrs : [];
  const { childNodes } = ("content" in node ? node.content : node) as DefaultTreeAdapterTypes.ParentNode;
  const written = attributes.map(({ prefix, name, value }) => `${prefix ? `${prefix}:` : ""}${name}=${value}`);
  return [node.nodeName, "", written, childNodes.map(plainOutline)];
}

const PIECES = [
  ...`<style>a{}</style> <style>--></style> <style>">b</style> <style>&lt;</style> <style> </style> <!-- --> <svg> </svg>
  <textarea> </textarea> <template> </template> <table> <td> </table> <select> <frameset> <b> </b> <p> </p> text \ufdd0`
    .split(/\s+/),
  ...['<p title="', "<body id=a>", "<body id=b class=c>", "<a xlink:href=x>", "<style>a\r\nb\r</style>"],
  ...["<style>\0</style>", "<style>\ufdd0</style>", '<style title=">">a</style>'],
];

Deno.test("property: the tree is the one that parse5 builds by itself, wherever a style sheet stands", async () => {
  const html = fc.array(fc.constantFrom(...PIECES), { maxLength: 10 }).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.asyncProperty(html, (source) => {
      assert.deepEqual(outline(parseHtml(source).root), plainOutline(parse(source)));
    }),
    { seed: 3, numRuns: 3000 },
  );
});
