import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import PostalMime from "postal-mime";
import { compose } from "../../src/providers/imap/sending/compose.ts";

Deno.test("a large mail keeps its bytes, and its own copy leaves it as it was, however long the headers", async () => {
  const bytes = Uint8Array.from({ length: 300_001 }, (_, n) => n % 251);
  const mail = {
    from: { address: "me@example.com" },
    to: [{ address: "ada@example.com" }],
    bcc: [{ address: "bo@example.com" }],
    subject: "Hello",
    // Encoded, it takes more room than is set aside.
    text: "€".repeat(100_000),
    attachments: [{ filename: "a.bin", contentType: "application/octet-stream", bytes }],
  };
  const { outgoing, ownCopy } = await compose(mail, {
    messageId: "<a@example.com>",
    date: "1 Jan 2026 00:00:00 +0000",
  });
  const sent = Buffer.concat(outgoing);
  for (const mark of ["short", "long ".repeat(10_000).trim()]) {
    const { bcc, text, attachments, headers } = await PostalMime.parse(ownCopy({ "x-mark": mark }));
    assert.deepEqual([bcc?.[0]?.address, text?.trim()], ["bo@example.com", mail.text]);
    assert.equal(headers.find(({ key }) => key === "x-mark")?.value, mark);
    assert.ok(Buffer.from(attachments[0]!.content as ArrayBuffer).equals(bytes));
  }
  assert.ok(sent.equals(Buffer.concat(outgoing)) && !sent.includes("bo@example.com"));
});
