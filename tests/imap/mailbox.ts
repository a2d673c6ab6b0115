// deno-lint-ignore-file no-explicit-any
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createHttpHandler, createLogger, readConfig, type Tool } from "../../mod.ts";
import { callsThrough } from "../support/calls.ts";
import { ACCOUNT, type MailServerOptions, startMailServer } from "../support/mail_server.ts";
import { jsonSchemaValidator } from "../support/validator.ts";
import { startTap } from "./tap.ts";

export const TOKEN = "0123456789abcdef0123456789abcdef";

/** A plain mail. Headers replace the usual ones, and `undefined` leaves one out. */
export function mail(subject: string, headers: Record<string, string | undefined> = {}, body = `About ${subject}.`) {
  const all = {
    From: "Ana <ana@example.com>",
    To: ACCOUNT,
    Subject: subject,
    "Message-ID": `<${subject.replace(/\W/g, "")}@example.com>`,
    ...headers,
  };
  const lines = Object.entries(all).filter(([, value]) => value !== undefined).map((pair) => pair.join(": "));
  return `${lines.join("\n")}\n\n${body}\n`;
}

/** The Content-Type and content of a multipart, from parts that each begin with their own headers. */
export function multipart(type: string, ...parts: string[]) {
  const boundary = crypto.randomUUID();
  const content = parts.map((part) => `--${boundary}\n${part}\n`).join("");
  return `Content-Type: multipart/${type}; boundary="${boundary}"\n\n${content}--${boundary}--`;
}

/** A mail whose content begins with its own Content-Type. */
export function mimeMail(subject: string, content: string) {
  return `${mail(subject, { "MIME-Version": "1.0" }, "").trimEnd()}\n${content}\n`;
}

export function base64Part(type: string, bytes: Uint8Array, ...headers: string[]) {
  const lines = bytes.toBase64().replace(/.{76}(?!$)/g, "$&\n");
  return [`Content-Type: ${type}`, "Content-Transfer-Encoding: base64", ...headers, "", lines].join("\n");
}

export const subjectsOf = ({ messages }: any): string[] => messages.map(({ subject }: any) => subject);

/** A real client on a new Postern. */
export async function connectTo(env: Record<string, string>, tools?: Tool[]) {
  const logs: string[] = [];
  const logger = createLogger({ level: "debug", write: (line) => logs.push(line) });
  const handler = createHttpHandler({ config: readConfig({ POSTERN_HTTP_TOKEN: TOKEN, ...env }), logger, tools });
  const client = new Client({ name: "test", version: "1" }, {
    jsonSchemaValidator,
    versionNegotiation: { mode: "auto" },
  });
  await client.connect(
    new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), {
      requestInit: { headers: { authorization: `Bearer ${TOKEN}` } },
      fetch: (url, init) => handler.fetch(new Request(url, init)),
    }),
  );
  const calls = callsThrough(client);
  return {
    ...calls,
    logs,
    read: (input: object = {}) => calls.call("read_mailbox", input),
    async [Symbol.asyncDispose]() {
      await client.close();
      await handler.close();
    },
  };
}

/** A mail server, a tap in front of it, and a client on a Postern that reads through the tap. */
export async function openMailbox(options: MailServerOptions & { env?: Record<string, string> } = {}) {
  await using stack = new AsyncDisposableStack();
  const server = stack.use(await startMailServer(options));
  const tap = stack.use(await startTap(server));
  const env = { ...server.env, POSTERN_IMAP_URL: tap.url, ...options.env };
  const postern = stack.use(await connectTo(env));
  const all = stack.move();
  return {
    ...postern,
    server,
    tap,
    /** Another process's view: it remembers nothing. */
    restart: async () => all.use(await connectTo(env)),
    /** Delivers a plain mail for each subject, the last one newest. */
    async receive(...subjects: string[]) {
      for (const subject of subjects) await server.deliver(mail(subject));
    },
    /** The row of the mail with this subject. */
    async row(subject: string, input: object = {}) {
      const { messages } = await postern.read({ limit: 25, ...input });
      const row = messages.find((row: any) => row.subject === subject);
      if (!row) throw new Error(`No mail "${subject}" among ${subjectsOf({ messages })}`);
      return row;
    },
    /** The subjects in a folder as the server has them, oldest first. */
    stored: async (folder: string) => (await server.mailIn(folder)).map(({ raw }) => /^Subject: (.*)/m.exec(raw)![1]),
    [Symbol.asyncDispose]: () => all.disposeAsync(),
  };
}
