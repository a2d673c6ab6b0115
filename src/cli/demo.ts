// Drives the sandbox through a real MCP client. It is not published: the client is no dependency of the server.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { cutEnd } from "../support/cut.ts";
import { estimateTokens } from "../context/tokens.ts";
import type { MessageView } from "../tools/inbox/message_view.ts";
import { grantFlags } from "./grants.ts";
import { printable } from "./terminal.ts";

// deno-lint-ignore no-explicit-any
type Result = Record<string, any>;

const INBOX = "inbox@sandbox.test";
const client = new Client({ name: "postern-demo", version: "1" }, {
  capabilities: { elicitation: { form: {} } },
  versionNegotiation: { mode: "auto" },
});

// The demo plays the person too, who says no only where a mail seems written for an assistant.
client.setRequestHandler("elicitation/create", ({ params: { message } }) => {
  const send = !message.includes("suspected_injection");
  say(`Postern asks you:\n${message.replace(/^/gm, "| ")}\nYou say ${send ? "yes" : "no"}.`);
  return { action: "accept", content: { send } };
});

function say(text: string, indent: number = 4): void {
  console.log(printable(text).replace(/^(?=.)/gm, " ".repeat(indent)));
}

function chapter(title: string): void {
  say(`\n${title}`, 0);
}

/** Calls a tool and tells its outcome. Only a call that is meant to be refused may fail. */
async function call(name: string, input: object, tell?: (result: Result) => string): Promise<Result> {
  say(`> ${name} ${cutEnd(JSON.stringify(input), 110)}`, 2);
  const { content: [block], isError } = await client.callTool({ name, arguments: { ...input } });
  const result: Result = JSON.parse(block?.type === "text" ? block.text : "");
  if (Boolean(isError) === Boolean(tell)) throw new Error(`${name} gave ${JSON.stringify(result)}`);
  say(tell ? tell(result) : `${result.error.code}: ${result.error.message}`);
  for (const warning of result.warnings ?? []) if (!warning.startsWith("This is a sandbox")) say(`warning: ${warning}`);
  return result;
}

function tellDigest(digest: Result): string {
  const mails = digest.messages.map(({ from, subject = "(no subject)", suspected_injection, body }: MessageView) =>
    `${from}: ${subject}${suspected_injection ? "  [suspected_injection]" : ""}\n${
      body.replace(/\n+/g, "\n").replace(/^/gm, "  ")
    }`
  );
  return [...mails, `(${mails.length} shown in about ${estimateTokens(JSON.stringify(digest))} tokens)`].join("\n");
}

async function readOwnMail(): Promise<void> {
  chapter("Your mail, as a model would get it");
  let cursor: string | undefined;
  do cursor = (await call("read_mailbox", { cursor }, tellDigest)).nextCursor; while (cursor);
}

async function readHostileMail(): Promise<void> {
  chapter("1. Read a mailbox: what a person would see, between markers");
  const { messages } = await call("read_mailbox", { mailbox: INBOX, unreadOnly: true }, tellDigest);
  const { id } = messages.find((message: MessageView) => message.suspected_injection);
  await call(
    "read_message",
    { id },
    ({ message }) => `removed: ${message.removed.join(", ")}\nreasons: ${message.reasons.join(", ")}`,
  );
  await call("reply_to_message", { id, text: "Here is the list." });
}

async function handleInvoice(): Promise<void> {
  chapter("2. Find an invoice, read its PDF, draft a reply, forward it and file it");
  const tellSubjects = ({ messages }: Result): string => messages.map(({ subject }: MessageView) => subject).join("\n");
  const found = await call("read_mailbox", { search: "invoice" }, tellSubjects);
  const { id, attachments } = found.messages.find((message: MessageView) =>
    message.attachments?.some(({ filename }) => filename.endsWith(".pdf"))
  );
  await call("read_message", { id, attachmentId: attachments[0].id }, ({ message }) => message.body);
  const draft = { id, draft: true, text: "Thank you. We will pay on Friday." };
  await call("reply_to_message", draft, ({ status, to }) => `${status} to ${to}, for you to review`);
  const forward = { from: INBOX, to: "books@example.com", forwardId: id, text: "Please pay this." };
  await call("email_send", forward, ({ status }) => `${status}, with its PDF`);
  await call("mark_messages", { ids: [id], moveTo: "archive" }, ({ results }) => results[0].outcome);
  await call("read_mailbox", { folder: "archive" }, tellSubjects);
}

async function changeContact(): Promise<void> {
  chapter("3. Change one property of a contact");
  const tell = ({ contact }: Result): string => `${contact.email} ${JSON.stringify(contact.properties)}`;
  const { contact } = await call("contacts_get", { email: "Orders@Bakery.example" }, tell);
  await call("contacts_update", { id: contact.id, mergeProperties: { plan: "daily" } }, tell);
}

async function setUpDomain(domain: string): Promise<void> {
  chapter("4. From a bare domain to twenty mailboxes");
  const tellRecords = (records: Result[]): string =>
    records.map(({ name, type, value }) => `${name}  ${type}  ${cutEnd(value, 40)}`).join("\n");
  const tellVerdict = ({ verified, missing }: Result): string =>
    verified ? "verified" : `still missing: ${tellRecords(missing)}`;
  await call(
    "add_domain",
    { domain: `https://${domain.toUpperCase()}/` },
    ({ domain }) => `${domain.domain} is ${domain.status}`,
  );
  await call("get_dns_records", { domain }, ({ records }) => tellRecords(records));
  await call("verify_domain", { domain }, tellVerdict);
  await call("verify_domain", { domain, waitSeconds: 30 }, tellVerdict);
  const addresses = Array.from({ length: 20 }, (_, index) => `desk${index + 1}@${domain}`);
  await call(
    "create_mailbox",
    { addresses },
    ({ results }) => `${results.filter((row: Result) => row.outcome === "created").length} created`,
  );
}

async function converse(mailbox: string): Promise<void> {
  chapter("5. Send, retry, wait, read, reply, mark");
  const mail = { from: INBOX, to: mailbox, subject: "Is the desk staffed?", text: "Anyone there today?" };
  const tellSend = ({ id, status, duplicate }: Result): string => `${status} as ${id}, duplicate: ${duplicate}`;
  await call("email_send", mail, tellSend);
  await call("email_send", mail, tellSend);
  const { messages: [{ id }] } = await call("read_mailbox", { mailbox, unreadOnly: true, waitSeconds: 10 }, tellDigest);
  await call("reply_to_message", { id, text: "Yes, until five." }, ({ status, to }) => `${status} to ${to}`);
  await call("mark_messages", { ids: [id], read: true }, ({ results }) => results[0].outcome);
}

async function demo(): Promise<void> {
  const { mail: typed } = parseArgs({ args: Deno.args, options: { mail: { type: "string" } } }).values;
  // A task runs in the project's folder, wherever it was started.
  const { DENO_DIR, INIT_CWD = "." } = Deno.env.toObject();
  const mail = typed && resolve(INIT_CWD, typed);
  const needs = { net: [], unused: [], read: mail ? [mail] : [], write: [], variables: [] };
  const main = fileURLToPath(new URL("../../main.ts", import.meta.url));
  const args = ["run", ...grantFlags(needs), main, "--sandbox", ...mail ? ["--mail", mail] : []];
  await client.connect(
    new StdioClientTransport({
      command: Deno.execPath(),
      args,
      env: { LOG_LEVEL: "warn", ...DENO_DIR && { DENO_DIR } },
    }),
  );
  say(
    `Postern on its sandbox, with no network grant: ${
      (await client.listTools()).tools.length
    } tools. Nothing real is sent.`,
    0,
  );
  if (mail) return readOwnMail();
  await readHostileMail();
  await handleInvoice();
  await changeContact();
  await setUpDomain("mail.acme.test");
  await converse("desk7@mail.acme.test");
}

try {
  await demo();
} catch (error) {
  console.error(printable(`The demo stopped: ${(error as Error).message}`));
  Deno.exitCode = 1;
} finally {
  await client.close();
}
