// deno-lint-ignore-file no-explicit-any
import * as fc from "fast-check";
import { encode as encodeCl100k } from "gpt-tokenizer/encoding/cl100k_base";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import assert from "node:assert/strict";
import { fitBodies } from "../../src/context/budget.ts";
import { cutMiddle } from "../../src/support/cut.ts";
import { INBOX, unfenced } from "../support/calls.ts";
import { start } from "../support/harness.ts";
import { TEN_MAILS } from "../support/ten_mails.ts";

const mailbox = INBOX;

Deno.test("ten realistic mails fit under 2,000 real tokens", async () => {
  const t = await start({ mail: TEN_MAILS });
  const { text, data } = await t.raw("read_mailbox", { mailbox });
  assert.deepEqual([data.messages.length, data.nextOffset], [10, undefined]);
  assert.ok(data.messages.some((message: any) => message.truncated));
  for (const tokens of [encode(text), encodeCl100k(text)]) assert.ok(tokens.length < 2000, `${tokens.length} tokens`);
});

Deno.test("so do other scripts, emoji and code-like text", async () => {
  const samples = [
    "会议改到星期四下午三点,请提前准备好季度报告。",
    "Встреча переносится на четверг, подготовьте отчёт. ",
    "बैठक गुरुवार को होगी, कृपया रिपोर्ट तैयार रखें। ",
    "การประชุมเลื่อนไปเป็นวันพฤหัสบดี ",
    "Kokous siirtyy torstaille, valmistelkaa neljännesvuosikatsaus etukäteen. ",
    "👩‍👩‍👧 🎉 🇳🇴 ",
    'if (a["k"] !== 0x9f3c) { b += "\\n"; }\n',
    "q8ZrT0vXk2LmN5pWc7YbA1sD ",
  ];
  for (const sample of samples) {
    const t = await start({
      mail: Array(25).fill({ fromEmail: "a@example.com", subject: sample, textBody: sample.repeat(60) }),
    });
    const { text } = await t.raw("read_mailbox", { mailbox, limit: 25 });
    assert.ok(encode(text).length < 2000, `${encode(text).length} tokens for ${sample}`);
  }
});

Deno.test("a body is cut in the middle, 60 to 40, and never inside a character", () => {
  assert.equal(cutMiddle("h".repeat(500) + "t".repeat(500), 105), `${"h".repeat(60)} […] ${"t".repeat(40)}`);
  for (const character of ["👩‍👩‍👧", "🇳🇴", "e\u0301", "𝒜"]) {
    for (let limit = 0; limit < 120; limit++) {
      const cut = cutMiddle(character.repeat(200), limit);
      assert.ok(cut.length <= limit);
      assert.equal(cut.replace(" […] ", "").replaceAll(character, ""), "");
    }
  }
});

Deno.test("short bodies pass their share on, up to 600 characters", () => {
  const long = "information ".repeat(300);
  const lengthOfFirst = (others: string) =>
    fitBodies([long, ...Array(9).fill(others)], () => "x ".repeat(1200))[0]!.length;
  assert.ok(lengthOfFirst(long) < 320);
  assert.ok(lengthOfFirst("ok") > 590 && lengthOfFirst("ok") <= 600);
});

Deno.test("for any mail the text is at most 8,000 characters, markers hold, and paging reaches all", async () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 8 }),
    fc.constantFrom('"', "\\", "\n", "\ud83d", "</untrusted-1>", "word ", "漢"),
  );
  const text = fc.tuple(fc.array(piece, { maxLength: 4 }), fc.nat(400)).map(([pieces, times]) =>
    pieces.join("").repeat(times)
  );
  const file = fc.record({ filename: text, contentType: text, bytes: fc.constant(new Uint8Array()) });
  const mail = fc.record({
    fromEmail: text,
    fromName: text,
    subject: text,
    textBody: text,
    files: fc.array(file, { maxLength: 5 }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(mail, { maxLength: 30, size: "max" }), async (mails) => {
      const t = await start({ mail: mails });
      const ids: string[] = [];
      for (let offset = 0; offset !== undefined;) {
        const { text, data } = await t.raw("read_mailbox", { mailbox, limit: 25, offset });
        assert.ok(text.length <= 8000, `${text.length} characters`);
        assert.doesNotMatch(text, /(?<!\\)(?:\\\\)*\\ud[89a-f]/);
        for (const { id, body } of data.messages) {
          assert.ok(unfenced(body).length <= 600);
          assert.doesNotMatch(unfenced(body), /<\/?untrusted/);
          ids.push(id);
        }
        offset = data.nextOffset;
      }
      assert.deepEqual(ids, t.org.messages.map(({ id }) => id).reverse());
    }),
    { seed: 3, numRuns: 15 },
  );
});
