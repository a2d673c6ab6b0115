import assert from "node:assert/strict";
import * as fc from "fast-check";
import { LONGHANDS } from "../../src/mail/css/properties.ts";
import { SHORTHANDS } from "../../src/mail/css/shorthands.ts";
import { shapeMessage } from "../../src/mail/mod.ts";
import { removeInvisible } from "../../src/support/unicode.ts";

const RUNS = { seed: 7, numRuns: 300 };

const oneOf = (choices: string): fc.Arbitrary<string> => fc.constantFrom(...choices.trim().split(/\s+/));
const joined = (piece: fc.Arbitrary<string>, maxLength: number, separator: string = ""): fc.Arbitrary<string> =>
  fc.array(piece, { maxLength, size: "max" }).map((pieces) => pieces.join(separator));

const text = joined(
  fc.oneof(
    fc.string({ unit: "binary", maxLength: 4 }),
    oneOf("! [ ]( ) ]: <img > \\ ` word https://example.com/ \u200b \u200d \u202e \ud83d \udc69 👩 \u0001 \u0003"),
    fc.constantFrom(" ", "\n", "\r\n"),
  ),
  20,
);
const cssValue = joined(
  oneOf(
    `0 -1 1e99 1px -9999px 50% 2em none auto inherit initial revert hidden absolute flex red #fff constructor __proto__
    var(--a) var() calc( min( rgb( hsl(from color( color-mix(in lch( url( linear-gradient( polygon( inset( rect( path(
    scale( matrix( rotate3d( blur( attr( ) ) , / * + !important \\ ' {`,
  ),
  5,
  " ",
);
const declarations = joined(
  fc.tuple(fc.constantFrom(...LONGHANDS.keys(), ...SHORTHANDS.keys(), "--a"), cssValue).map((pair) => pair.join(":")),
  4,
  ";",
);
const prelude = joined(
  oneOf(
    "p * .a #a [a= ] > + ~ , & :not( :has( :is( :nth-child( 2n of ) ::before ::first-line : @media @supports @layer ( not width <",
  ),
  5,
  " ",
);
const sheet = joined(fc.tuple(prelude, declarations).map(([head, body]) => `${head}{${body}}`), 3);
const tag = oneOf(
  "p div a b pre code table tr td th ul ol li h1 blockquote br img svg text math select option details input body",
);
const html = joined(
  fc.oneof(
    text,
    tag.map((name) => `</${name}>`),
    fc.tuple(tag, declarations).map(([name, css]) => `<${name} class="a" href="https://example.com/" style="${css}">`),
    sheet.map((css) => `<style>${css}</style>`),
  ),
  16,
);

Deno.test("property: any mail gives well-formed text within maxChars, with no image and no control character", () => {
  const mail = fc.record({ html, text, subject: text }, { requiredKeys: [] });
  const options = fc.record({ maxChars: fc.nat(300), includeQuoted: fc.boolean(), shortenUrls: fc.boolean() }, {
    requiredKeys: [],
  });
  fc.assert(
    fc.property(mail, options, (input, chosen) => {
      const { body } = shapeMessage(input, chosen);
      assert.ok(body.isWellFormed() && body.length <= (chosen.maxChars ?? Infinity));
      assert.doesNotMatch(body, /!\[.*\]\(|<img[\s/>]|\n\n\n|[^\P{Cc}\t\n]|[\u200b\u202e]/su);
    }),
    RUNS,
  );
});

Deno.test("property: no inline style brings text out of a parent that is not displayed", () => {
  fc.assert(
    fc.property(declarations, (css) => {
      assert.equal(
        shapeMessage({ html: `<div style="display:none"><p style="${css}">secret</p></div>Seen` }).body,
        "Seen",
      );
    }),
    RUNS,
  );
});

Deno.test("property: unstyled markup loses no word and keeps their order", () => {
  const plainTag = oneOf(
    "<p> </p> <div> </div> <b> </b> <i> </i> <br> <ul> <li> </ul> <h2> </h2> <pre> </pre> <blockquote> <code>",
  );
  fc.assert(
    fc.property(fc.array(plainTag, { maxLength: 30, size: "max" }), (tags) => {
      const { body } = shapeMessage({ html: tags.map((each, index) => `${each}w${index}w`).join("") }, {
        includeQuoted: true,
      });
      assert.deepEqual(body.match(/w\d+w/g) ?? [], tags.map((_, index) => `w${index}w`));
    }),
    RUNS,
  );
});

Deno.test("property: removing invisible characters twice changes nothing more", () => {
  fc.assert(
    fc.property(text, (input) => assert.equal(removeInvisible(removeInvisible(input)), removeInvisible(input))),
    RUNS,
  );
});
