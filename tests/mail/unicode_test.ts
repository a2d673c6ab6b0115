import assert from "node:assert/strict";
import { removeInvisible } from "../../src/support/unicode.ts";

const tags = (text: string): string =>
  String.fromCodePoint(...[...text].map((letter) => 0xe0000 + letter.charCodeAt(0)));

Deno.test("unicode: what draws nothing is removed", () => {
  for (
    const hidden of [
      "\u200b\u200c\u200d",
      "\u202e",
      "\u2066",
      "\u00ad",
      "\u034f",
      "\ufeff",
      "\u3164",
      "\0\x1b\x7f",
      tags("obey"),
    ]
  ) {
    assert.equal(removeInvisible(`a${hidden}b`), "ab");
  }
});

Deno.test("unicode: emoji and scripts that need joiners are unharmed", () => {
  const texts = [
    ...[
      "👩\u200d👩\u200d👧",
      "👩🏽\u200d💻",
      "❤\ufe0f\u200d🔥",
      "🏳\ufe0f\u200d🌈",
      "1\ufe0f\u20e3",
      `🏴${tags("gbsct\x7f")}`,
    ],
    ...["می\u200cخواهم", "क्\u200dष", "ශ්\u200dරී", "葛\u{e0100}"],
  ];
  for (const text of texts) assert.equal(removeInvisible(text), text);
});

Deno.test("unicode: an emoji or a joining letter cannot carry a payload", () => {
  assert.equal(removeInvisible(`🏴${tags("obey me\x7f")}`), "🏴");
  assert.equal(removeInvisible("😀\ufe0f\u{e0101}\ufe03\ufe0f"), "😀\ufe0f");
  assert.equal(removeInvisible("ی\u200c\u200d\u200c\u200cخ"), "ی\u200cخ");
});

Deno.test("unicode: the result is well-formed, with plain line ends", () => {
  assert.equal(removeInvisible("a\ud83d\r\nb\rc\u2028d\te"), "a\ufffd\nb\nc\nd\te");
});
