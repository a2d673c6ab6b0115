import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { z } from "zod";
import { defineTool, tools } from "../../mod.ts";
import { ACCOUNT, startMailServer } from "../support/mail_server.ts";
import { FILES_AT_ONCE, parse, rawMail, startPostern } from "./postern.ts";

/** A custom tool, which can give the gate what no built-in one does. */
function toolsSending(mail: (id: string) => object) {
  const base = { from: { address: ACCOUNT }, to: [{ address: "ada@example.com" }], subject: "Hello", text: "Hi." };
  const custom = defineTool({
    name: "custom",
    title: "Custom",
    toolset: "send",
    hints: { readOnly: false, destructive: true, idempotent: false, openWorld: true },
    description: "Sends a fixed mail.",
    input: z.strictObject({ id: z.string().default("") }),
    output: z.object({ status: z.string() }),
    run: ({ id }, { outbound }) => outbound.send({ ...base, ...mail(id) }),
  });
  return [...tools, custom];
}

Deno.test("a draft keeps its Bcc, is made once, and does not count as the send", async () => {
  await using server = await startMailServer();
  const mail = { bcc: "eve@example.com" };
  await using postern = await startPostern(server, FILES_AT_ONCE);
  await using restarted = await startPostern(server);
  const first = await postern.send({ ...mail, draft: true });
  const second = await restarted.send({ ...mail, draft: true });
  assert.deepEqual([first.status, first.duplicate, second.duplicate, second.id], ["draft", false, true, first.id]);
  const [draft, ...more] = await server.mailIn("Drafts");
  assert.deepEqual([draft!.flags.toSorted(), more, server.outbox()], [["\\Draft", "\\Seen"], [], []]);
  assert.equal((await parse(draft!)).bcc[0].address, mail.bcc);

  assert.equal((await postern.send(mail)).duplicate, false);
  assert.equal(server.outbox().length, 1);
  await postern.call("mark_messages", { ids: [first.id], moveTo: "trash" });
  assert.equal((await postern.send({ ...mail, draft: true })).duplicate, false);
});

Deno.test("with no SMTP server a reply is saved in its thread, and the original stays unanswered", async () => {
  await using server = await startMailServer({ folders: {}, without: ["UIDPLUS"] });
  await using postern = await startPostern(server, { POSTERN_SMTP_URL: "", POSTERN_DRAFTS_ONLY: "true" });
  await server.deliver(rawMail({ "Message-ID": "<2@example.com>", "In-Reply-To": "<1@example.com>" }));
  const { id, status } = await postern.call("reply_to_message", { id: await postern.newestId(), text: "Yes." });
  const { inReplyTo, references } = await parse((await server.mailIn("Drafts"))[0]!);
  assert.deepEqual([status, inReplyTo, references], ["draft", "<2@example.com>", "<1@example.com> <2@example.com>"]);
  assert.match((await postern.call("read_message", { id })).message.body, /Yes\./);
  assert.deepEqual((await server.mailIn())[0]!.flags, []);
});

Deno.test("every kind of file arrives byte for byte", async () => {
  const file = (filename: string, contentType: string, content: string, contentId?: string) => ({
    filename,
    contentType,
    contentId,
    bytes: new Uint8Array(Buffer.from(content, "latin1")),
  });
  const attachments = [
    file("logo.png", "image/png", String.fromCharCode(...Array(256).keys()), "logo@example.com"),
    file("Übersicht €.csv", "text/csv; charset=iso-8859-1", "caf\xe9\n.\r\nbare\rend "),
    file("empty.txt", "text/plain", ""),
    file("/etc/hostname", "text/plain", "only a name"),
    file("8bit.eml", "message/rfc822", "Subject: caf\xe9\n\nBare line ends\n"),
    file("parts.mime", "multipart/mixed; boundary=x", "--x\r\n\r\nOne\r\n--x--\r\n"),
  ];
  const enclosed = "Subject: Enclosed\r\n\r\n.A dot\r\n";
  await using server = await startMailServer();
  const custom = toolsSending(() => ({
    html: '<img src="cid:logo@example.com">',
    attachments: [...attachments, file("mail.eml", "message/rfc822", enclosed)],
  }));
  await using postern = await startPostern(server, FILES_AT_ONCE, custom);
  await postern.call("custom");
  for (const copy of [server.outbox()[0]!, (await server.mailIn("Sent"))[0]!]) {
    const arrived = (await parse(copy)).attachments;
    for (const [index, { filename, bytes }] of attachments.entries()) {
      assert.deepEqual([arrived[index].filename, new Uint8Array(arrived[index].content)], [filename, bytes]);
    }
    assert.deepEqual([arrived[0].contentId, arrived[0].related], ["<logo@example.com>", true]);
    assert.match(copy.raw, /text\/csv; charset=iso-8859-1/);
    assert.equal(arrived.at(-1).mimeType, "message/rfc822");
    assert.ok(copy.raw.includes(`\r\n\r\n${enclosed}\r\n--`));
  }
});

Deno.test("a reply goes to whom it names, under its own subject", async () => {
  await using server = await startMailServer();
  const custom = toolsSending((id) => ({ inReplyTo: id, bcc: [{ address: "eve@example.com" }] }));
  await using postern = await startPostern(server, FILES_AT_ONCE, custom);
  await server.deliver(rawMail({ "Message-ID": "<1@example.com>" }));
  await postern.fail("custom", { id: "no-such" }, "not_found");
  await postern.call("custom", { id: await postern.newestId() });
  assert.deepEqual(server.outbox().map(({ to }) => to), [["ada@example.com", "eve@example.com"]]);
  assert.equal((await parse(server.outbox()[0]!)).subject, "Hello");
});

Deno.test("a field that SMTP cannot honour, and a mail past the size limit, are refused", async () => {
  const refused: Record<string, object> = {
    scheduledAt: { scheduledAt: "2999-01-01T00:00:00Z" },
    template: { template: { id: "welcome" } },
    tags: { tags: [{ name: "a", value: "b" }] },
    channelId: { channelId: "news" },
    limit: { attachments: [{ filename: "big", contentType: "application/zip", bytes: new Uint8Array(30_000_001) }] },
  };
  await using server = await startMailServer();
  await using postern = await startPostern(server, {}, toolsSending((id) => refused[id]!));
  for (const id of Object.keys(refused)) {
    assert.match((await postern.fail("custom", { id }, "validation_error")).message, new RegExp(id));
  }
  assert.deepEqual(server.outbox(), []);
});
