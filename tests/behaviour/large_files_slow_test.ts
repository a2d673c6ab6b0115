// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import type { OutgoingMail } from "../../mod.ts";
import { Buffer } from "node:buffer";
import { type Tool, tools } from "../../mod.ts";
import type { ToolContext } from "../../src/tools/define_tool.ts";
import { calendar } from "../files/read.ts";
import { KEY } from "../support/calls.ts";
import { start, until } from "../support/harness.ts";
import { eachService, startWorld } from "./world.ts";

const MB = 1024 * 1024;

/** The built-in tools, with a part of their context replaced. */
function toolsWith(change: (context: ToolContext) => Partial<ToolContext>): Tool[] {
  return tools.map((tool) => ({
    ...tool,
    run: (input, context) => tool.run(input, { ...context, ...change(context) }),
  }));
}

/** An inbox with some methods replaced. */
const inboxWith = ({ inbox }: ToolContext, methods: Partial<ToolContext["inbox"]>) => ({
  inbox: new Proxy(inbox, { get: (_, name) => (methods as any)[name] ?? (inbox as any)[name] }),
});

const withFile = (filename: string, content: string | Uint8Array) => ({ attachments: [{ filename, content }] });

eachService(
  "a file is fetched and read once for all its pages, also when they are asked for together",
  async (service) => {
    const counts = { fetched: 0, read: 0 };
    await using world = await startWorld(service, {
      tools: toolsWith((context) => ({
        ...inboxWith(context, { attachment: (...file) => (counts.fetched++, context.inbox.attachment(...file)) }),
        reader: { ...context.reader, file: (...job) => (counts.read++, context.reader.file(...job)) },
      })),
    });
    const id = await world.receive(withFile("a.txt", "word ".repeat(8000) + "End"));
    const attachmentId = (await world.call("read_message", { id })).message.attachments[0].id;
    const page = (offset: number) => world.call("read_message", { id, attachmentId, offset });
    await Promise.all([0, 12_000].map(page));
    assert.match((await page(36_000)).message.body, /word End/);
    assert.deepEqual(counts, { fetched: 1, read: 1 });
  },
);

Deno.test("two callers whose files have the same ids each get their own", async () => {
  const attachments = [{ id: "1", filename: "a.txt", contentType: "text/plain", size: 5 }];
  const message = {
    id: "inb_1",
    from: "a@example.com",
    subject: "A",
    to: [],
    cc: [],
    bcc: [],
    sent: true,
    attachments,
  };
  const contents = ["First", "Other"];
  const t = await start({
    tools: toolsWith((context) =>
      inboxWith(context, {
        get: () => Promise.resolve(message as any),
        attachment: () => Promise.resolve({ bytes: Buffer.from(contents.shift()!) }),
      })
    ),
  });
  const other = await t.connect(`${KEY}2`);
  for (const [caller, content] of [[t, /First/], [other, /Other/], [t, /First/]] as const) {
    assert.match((await caller.call("read_message", { id: "inb_1", attachmentId: "1" })).message.body, content);
  }
});

Deno.test("a large file waits to be fetched until another is done with, and a small one does not", async () => {
  const [gate, fetched, sizes] = [Promise.withResolvers<void>(), [] as string[], new Map<string, number>()];
  let begun = 0;
  await using world = await startWorld("own mailbox", {
    tools: toolsWith((context) =>
      inboxWith(context, {
        async get(id) {
          const message = await context.inbox.get(id);
          begun++;
          return { ...message, attachments: [{ ...message.attachments[0]!, size: sizes.get(id) }] };
        },
        async attachment(message, file) {
          fetched.push(file.filename);
          if (file.size! > MB) await gate.promise;
          return await context.inbox.attachment(message, file);
        },
      })
    ),
  });
  for (const [name, size] of [["read", 20 * MB], ["forwarded", 20 * MB], ["small", 5]] as const) {
    sizes.set(await world.receive(withFile(name, "Words")), size);
  }
  const [read, forwardId, small] = sizes.keys();
  const reading = world.call("read_message", { id: read, attachmentId: "2" });
  await until(() => fetched.length === 1);
  const sending = world.call("email_send", { to: world.me, forwardId });
  await until(() => begun === 2);
  await world.call("email_send", { to: world.me, forwardId: small });
  const meanwhile = [...fetched];
  gate.resolve();
  assert.equal((await Promise.all([reading, sending]))[1].status, "sent");
  assert.deepEqual(meanwhile, ["read", "small"]);
});

Deno.test("a mail waits to be fetched while other calls hold too much text", async () => {
  const gate = Promise.withResolvers<void>();
  const counts = { asked: 0, given: 0 };
  await using world = await startWorld("own mailbox", {
    tools: toolsWith((context) =>
      inboxWith(context, {
        async get(id) {
          counts.asked++;
          const message = await context.inbox.get(id);
          if (++counts.given === 1) await gate.promise;
          return message;
        },
      })
    ),
  });
  await world.deliver({ text: `${"word ".repeat(14)}end\n`.repeat(150_000) });
  await world.deliver({});
  const [short, long] = (await world.call("read_mailbox", { view: "brief" })).messages;
  const calls = [world.call("read_message", { id: long.id })];
  await until(() => counts.given === 1);
  calls.push(world.call("read_message", { id: short.id }));
  await until(() => counts.asked === 2);
  // These take their turns on the connection after the short mail would have.
  for (const _twice of [1, 2]) await world.call("list_mailboxes");
  const meanwhile = counts.given;
  gate.resolve();
  await Promise.all(calls);
  assert.deepEqual([meanwhile, counts.given], [1, 2]);
});

Deno.test("a file of exactly 25,000,000 bytes may be attached, and no byte more", async () => {
  let sent: Uint8Array | undefined;
  await using world = await startWorld("own mailbox", {
    tools: toolsWith(({ outbound }) => {
      const send = (
        { attachments }: OutgoingMail,
      ) => (sent = attachments![0]!.bytes, Promise.resolve({ status: "sent", duplicate: false }));
      return { outbound: { ...outbound, forAccount: () => ({ ...outbound, send }) } };
    }),
  });
  const content = Buffer.alloc(25_000_000, 1);
  const forwardId = await world.receive(withFile("a.bin", content));
  await world.call("email_send", { to: world.me, forwardId });
  assert.ok(content.equals(sent!));
  const attachments = [{ filename: "b.txt", text: "b" }];
  const { message } = await world.fail("email_send", { to: world.me, forwardId, attachments }, "validation_error");
  assert.match(message, /more than 25 MB/);
});

eachService("a digest has one budget of time for invitations that use all that they get", async (service) => {
  let spent = 0;
  await using world = await startWorld(service, {
    tools: toolsWith(({ reader }) => ({
      reader: {
        ...reader,
        async body(input, options) {
          const ms = input.invitationMs ?? 1000;
          spent += ms;
          return { ...await reader.body({ ...input, inserts: [] }, options), ms };
        },
      },
    })),
  });
  for (let n = 0; n < 16; n++) await world.deliver(withFile("a.ics", calendar(`SUMMARY:Review ${n}`)));
  const { messages, nextCursor } = await world.call("read_mailbox", { limit: 16 });
  assert.ok(messages.length >= 10 && messages.length < 16 && nextCursor, `${messages.length} mails`);
  assert.ok(spent < 2100, `${spent} ms`);
});
