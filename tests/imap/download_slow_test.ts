// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { randomBytes } from "node:crypto";
import PostalMime from "postal-mime";
import { FileDecoder } from "../../src/providers/imap/reading/file_decoder.ts";
import { until } from "../support/harness.ts";
import { seeded } from "../support/seeded.ts";
import { base64Part, mimeMail, multipart, openMailbox } from "./mailbox.ts";

/** A mailbox with one mail that has files of these sizes. */
async function withFiles(sizes: number[], env: Record<string, string> = {}) {
  const box = await openMailbox({ env: { POSTERN_CONFIRM: "never", POSTERN_SAVE_SENT: "false", ...env } });
  const files = sizes.map((size) => randomBytes(size));
  const parts = files.map((bytes, n) =>
    base64Part("application/octet-stream", bytes, `Content-Disposition: attachment; filename=${n}.bin`)
  );
  await box.server.deliver(mimeMail("files", multipart("mixed", "Content-Type: text/plain\n\nSee files.", ...parts)));
  const forward = { to: "ada@example.com", forwardId: (await box.row("files", { view: "brief" })).id };
  box.tap.commands.length = box.tap.bytes = 0;
  async function assertForwarded() {
    const { attachments } = await PostalMime.parse(box.server.outbox()[0]!.raw);
    assert.equal(attachments.length, files.length);
    for (const [n, { content }] of attachments.entries()) assert.ok(files[n]!.equals(Buffer.from(content as any)));
  }
  return { ...box, forward, assertForwarded };
}

Deno.test("a file is decoded alike wherever its pieces end, and whatever size the server gave", async () => {
  const pick = seeded(1);
  const tokens = ["QUJD", "QQ==", "QUI=", "\r\n", " ", "*", "/+9z", "-_", "=41", "=\r\n"];
  for (let round = 0; round < 300; round++) {
    const encoding = pick(["base64", "base64", "quoted-printable", "8bit"]);
    const usable = tokens.filter((token) => encoding !== "base64" || token !== "=41");
    const content = Buffer.from(Array.from({ length: 30 }, () => pick(usable)).join("") + pick(["", "QQ", "QUI"]));
    const node = { type: "application/pdf", encoding, size: pick([undefined, 5, content.length, 999]) };
    const decoder = new FileDecoder(node);
    for (let at = 0; at < content.length;) decoder.add(content.subarray(at, at += pick([1, 2, 3, 7, 50])));
    const part = `Content-Type: application/pdf\nContent-Transfer-Encoding: ${encoding}\n\n${content}\r`;
    const { attachments: [whole] } = await PostalMime.parse(multipart("mixed", part));
    assert.deepEqual(await decoder.end(), new Uint8Array(whole!.content as any), JSON.stringify(String(content)));
  }
});

Deno.test("a mail's many files are fetched together", async () => {
  // The mock knows no part past the ninth.
  await using box = await withFiles(Array(Deno.env.get("POSTERN_TEST_SERVER") ? 200 : 8).fill(2000));
  await box.call("email_send", box.forward);
  await box.assertForwarded();
  assert.equal(box.tap.sent(/PEEK\[(?!1\])\d/).length, 2);
  assert.ok(box.tap.commands.length <= 12, box.tap.commands.join("\n"));
});

Deno.test("large and small files come whole and once, also from a server that knows no partial fetch", async () => {
  for (const knowsPartial of [true, false]) {
    await using box = await withFiles([10, 1_200_000, 500, 0, 900]);
    if (!knowsPartial) box.tap.on(/\]<\d/, { rewrite: (command) => command.replace(/<\d+\.\d+>/, "") });
    await box.call("email_send", box.forward);
    await box.assertForwarded();
    assert.ok(box.tap.bytes < 1_700_000, `${box.tap.bytes} bytes`);
  }
});

Deno.test("a file whose mail is removed between two pieces is not passed on in part", async () => {
  await using box = await withFiles([1_200_000]);
  const first = () => box.server.imap("SELECT INBOX", "STORE 1 +FLAGS (\\Deleted)", "EXPUNGE");
  box.tap.on(/PEEK\[2\]<[1-9]/, { first }, 1);
  await box.fail("email_send", box.forward, "not_found");
});

Deno.test("a download that stalls ends after the timeout, however much has come", async () => {
  await using box = await withFiles([3_000_000], { POSTERN_TIMEOUT_MS: "1000" });
  // At a second for every 30 kB, this would outlast the client.
  box.tap.stallAt = 3_000_000;
  await box.fail("email_send", box.forward, "timeout");
  await box.row("files");
});

Deno.test("a slow and steady download takes as long as it needs", async () => {
  await using box = await withFiles([36_000], { POSTERN_TIMEOUT_MS: "1000" });
  box.tap.bytesPerMs = 20;
  await box.call("email_send", box.forward);
  await box.assertForwarded();
});

Deno.test("cancelling a stalled download frees the calls behind it", async () => {
  await using box = await withFiles([500_000], { POSTERN_TIMEOUT_MS: "600000" });
  box.tap.stallAt = 100_000;
  const controller = new AbortController();
  const sending = box.raw("email_send", box.forward, { signal: controller.signal });
  await until(() => box.tap.bytes > 100_000);
  const behind = box.row("files");
  controller.abort();
  await assert.rejects(sending);
  await behind;
  assert.deepEqual([box.tap.connections, box.server.outbox().length], [2, 0]);
});
