// A program as it could be written against the first release. It must keep type-checking and running unchanged.
import assert from "node:assert/strict";
import { z } from "zod";
import * as postern from "../../mod.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { toolRequest } from "../support/processes.ts";

export type ReleasedTypes = [
  [postern.Config, postern.ErrorDetails, postern.HttpHandler, postern.ServerOptions, postern.Address],
  [postern.Logger, postern.LoggerOptions, postern.LogLevel, postern.LogMethod],
  [postern.MailInput, postern.ShapeOptions, postern.ShapedMessage],
  [postern.Hints, postern.Schema, postern.Tool, postern.ToolContext, postern.Services],
  [postern.Named, postern.Contact, postern.ContactFields, postern.NewContact, postern.ContactQuery],
  [postern.ContactPage, postern.Contacts, postern.PageQuery, postern.Pagination],
  [postern.DomainFeatures, postern.Domain, postern.DnsRecord, postern.DomainSetup, postern.Domains],
  [postern.Mailbox, postern.Mailboxes, postern.Attachment, postern.Message, postern.Thread],
  [postern.MessageQuery, postern.Listed, postern.MessageFlags, postern.Inbox],
  [postern.OutgoingMail, postern.Receipt, postern.Sent, postern.Outbound, postern.SendOptions],
];

// A program may switch over all members of a union, so a new member would break it as surely as a lost one.
type Same<A, B> = [A, B] extends [B, A] ? true : false;
export const unionsAreUnchanged: [
  Same<postern.Config["confirm"], "never" | "risky" | "always">,
  Same<postern.Config["transport"], "stdio" | "http">,
  Same<
    postern.Removal,
    "hidden_text" | "comments" | "invisible_characters" | "images" | "quoted_history" | "signature" | "over_limit"
  >,
  Same<
    postern.InjectionReason,
    | "instruction_override"
    | "role_switch"
    | "fake_chat_markup"
    | "forged_marker"
    | "tool_order"
    | "prompt_request"
    | "concealment"
    | "addresses_assistant"
  >,
  Same<
    postern.ErrorCode,
    | "validation_error"
    | "unauthorized"
    | "forbidden"
    | "not_found"
    | "contact_not_found"
    | "conflict"
    | "contact_already_exists"
    | "rate_limited"
    | "quota_exceeded"
    | "upstream_error"
    | "network_error"
    | "timeout"
    | "malformed_response"
    | "blocked_by_policy"
    | "internal_error"
  >,
] = [true, true, true, true, true];

const config: postern.Config = {
  baseUrl: "http://127.0.0.1:9",
  timeoutMs: 5000,
  transport: "http",
  host: "127.0.0.1",
  port: 0,
  logLevel: "silent",
  readOnly: false,
  nativeScheduling: false,
  confirm: "never",
};

const acknowledge = postern.defineTool({
  name: "acknowledge",
  title: "Acknowledge the newest mail",
  toolset: "desk",
  hints: { readOnly: false, destructive: true, idempotent: false, openWorld: true },
  description: "Answers the newest mail and marks it.",
  input: z.strictObject({ text: z.string() }),
  output: z.object({ status: z.string(), duplicate: z.boolean(), known: z.number() }),
  async run({ text }, { contacts, domains, mailboxes, inbox, outbound, warn, progress }) {
    const [mailbox] = await mailboxes.list();
    const [newest] = await Array.fromAsync(
      inbox.scan({ mailboxId: mailbox!.id, includeSpam: false, offset: 0, batch: 5 }),
    );
    const message = await inbox.get(newest!.message!.id);
    const thread = await inbox.thread((await inbox.threadOf(message))!.id, { includeSpam: true });
    const to = [{ address: message.replyTo ?? message.from }];
    const { status, duplicate } = await outbound.send(
      { from: { address: mailbox!.address }, to, subject: message.subject, text, inReplyTo: message.id },
      { idempotencyKey: "once", concerns: [], mayAlsoReach: [] },
    );
    await inbox.mark(message.id, { read: true });
    await inbox.markThread(thread.id, true);
    progress(1, 1, "Done");
    warn(`${(await domains.list({ page: 1, limit: 1 })).domains.length} domain`);
    return { status, duplicate, known: (await contacts.list({ page: 1, limit: 1 })).contacts.length };
  },
});

Deno.test("a config built by hand serves a tool of one's own", async () => {
  const sandbox = createSandbox({ mail: [{ fromEmail: "ana@example.com", subject: "Hello", textBody: "Hi" }] });
  const handler = postern.createHttpHandler({
    config,
    logger: postern.createLogger({ level: config.logLevel }),
    tools: [...postern.tools, acknowledge],
    fetch: (url, init) => sandbox.fetch(new Request(url, init)),
  });
  const request = new Request("http://localhost/mcp", toolRequest("acknowledge", { text: "Thank you." }));
  const { result } = await (await handler.fetch(request)).json();
  assert.partialDeepStrictEqual(result.structuredContent, { status: "sent", duplicate: false, known: 1 });
  await handler.close();
});

Deno.test("a built-in tool runs on a context built by hand", async () => {
  const message: postern.Message = {
    ...{ id: "m1", sent: false, from: "ana@example.com", to: [], cc: [], bcc: [], subject: "Hello", text: "Hi" },
    ...{ unread: true, starred: false, spam: false, attachments: [] },
  };
  const marked: string[] = [];
  const inbox: postern.Inbox = {
    async *scan() {
      yield { position: 0, message };
    },
    get: () => Promise.resolve(message),
    thread: (id) => Promise.resolve({ id, messages: [message] }),
    threadOf: () => Promise.resolve(undefined),
    attachment: () => Promise.resolve({ bytes: new Uint8Array() }),
    mark: (id) => Promise.resolve(void marked.push(id)),
    markThread: () => Promise.resolve(),
  };
  const mailbox = { id: "b1", address: "me@example.com" };
  const context: postern.ToolContext = {
    contacts: {} as postern.Contacts,
    domains: {} as postern.Domains,
    mailboxes: { list: () => Promise.resolve([mailbox]), create: () => Promise.resolve(mailbox) },
    inbox,
    outbound: { send: () => Promise.resolve({ status: "sent", duplicate: false }) },
    signal: new AbortController().signal,
    warnings: new Set(),
    warn() {},
    progress() {},
  };
  async function run(name: string, input: object) {
    const tool = postern.tools.find((tool) => tool.name === name)!;
    return JSON.stringify(await tool.run(tool.input.parse(input), context));
  }
  assert.match(await run("read_mailbox", { mailbox: mailbox.address }), /Hello/);
  assert.match(await run("read_message", { id: "m1" }), /Hello/);
  await run("mark_messages", { ids: ["m1"], starred: true });
  assert.deepEqual(marked, ["m1"]);
});
