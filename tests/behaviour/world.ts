// deno-lint-ignore-file no-explicit-any
// One mailbox behind a real client, on either provider, so that one suite can hold both to the same behaviour.
import MailComposer from "nodemailer/lib/mail-composer";
import PostalMime, { addressParser } from "postal-mime";
import { Buffer } from "node:buffer";
import type { Tool } from "../../mod.ts";
import { parseEml } from "../../src/sandbox/eml.ts";
import { asSecond, envAs } from "../support/accounts.ts";
import { INBOX, KEY } from "../support/calls.ts";
import { start } from "../support/harness.ts";
import { ACCOUNT, SERVER_KIND, startMailServer } from "../support/mail_server.ts";

export const APPROVE = { action: "accept", content: { send: true, proceed: true } };
export const DECLINE = { action: "decline" };

export type Service = "Reloop, newer" | "Reloop, older" | "own mailbox";
export type World = Awaited<ReturnType<typeof startWorld>>;

interface Options {
  /** Nothing is asked unless this sets POSTERN_CONFIRM. */
  env?: Record<string, string>;
  answer?: (question: string) => any;
  tools?: Tool[];
  /** Gives an own mailbox another person's folders too. */
  shared?: boolean;
}

/** A mail that really left. */
interface Left {
  /** The envelope. */
  recipients: string[];
  /** Each is `Name <address>`, or a bare address. */
  from: string;
  to: string[];
  cc: string[];
  /** By lower-case name. */
  headers: Record<string, string>;
  replyTo: string[];
  subject?: string;
  text?: string;
  html?: string;
  files: { filename: string; type?: string; bytes: Uint8Array }[];
  /** All of its headers, parts and files as text, to search. */
  whole: string;
}

function labels(people: any[] = []): string[] {
  return people.flatMap((one) => one.group ?? [one]).map(({ name, address }) =>
    name ? `${name} <${address}>` : address
  );
}

function withWhole(mail: Omit<Left, "whole">, headers: unknown): Left {
  const files = mail.files.map(({ bytes }) => new TextDecoder().decode(bytes));
  return { ...mail, whole: [JSON.stringify(headers), mail.subject, mail.text, mail.html, ...files].join("\n") };
}

/** A mail from nodemailer's fields, or as it is written. */
async function compose(mail: any, to: string): Promise<Uint8Array> {
  if (typeof mail === "string") return Buffer.from(mail);
  const attachments = mail.attachments?.map((file: any) => ({ ...file, content: Buffer.from(file.content) }));
  const fields = {
    from: "ana@example.com",
    to,
    subject: "Hello",
    text: mail.html ? undefined : "Hello.",
    ...mail,
    attachments,
  };
  return await new MailComposer(fields).compile().build();
}

async function onReloop(flavour: "older" | "newer", options: Options) {
  const t = await start({ ...options, flavour, mail: [] });
  const before = t.org.transmissions.length;
  const earlier = new Set<string>();
  return {
    t,
    me: INBOX,
    server: undefined,
    org: t.org,
    async deliver(mail: any) {
      const createdAt = new Date(mail.date ?? Date.now()).toISOString();
      return t.receive({ ...await parseEml(await compose(mail, INBOX)), createdAt }).id;
    },
    async sentEarlier(to: string, subject = "Earlier") {
      const body = JSON.stringify({ from: INBOX, to, subject, text: "Hello." });
      const init = { method: "POST", body, headers: { "x-api-key": KEY, "user-agent": "another program" } };
      earlier.add((await (await t.sandbox.fetch(new Request("http://localhost/api/mail/v1/send", init))).json()).id);
    },
    left() {
      for (const { send } of t.org.scheduled.splice(0)) {
        try {
          send();
        } catch {
          // Reloop drops a scheduled mail that fails its checks when it is due.
        }
      }
      const sent = t.org.transmissions.slice(before).filter(({ logId }) => !earlier.has(logId));
      return Promise.resolve(sent.map(({ logId, envelope, headers, files }) => {
        const log = t.org.logs.get(logId)!;
        return withWhole({
          recipients: envelope,
          from: labels([{ name: log.fromName, address: log.fromEmail }])[0]!,
          to: labels(addressParser(log.toEmails.join(", "))),
          cc: labels(addressParser(log.ccEmails?.join(", ") ?? "")),
          headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
          replyTo: addressParser(log.replyTo ?? "", { flatten: true }).flatMap(({ address }) => address || []),
          subject: log.subject,
          text: log.textBody ?? undefined,
          html: log.htmlBody ?? undefined,
          files: files.map(({ filename, contentType, bytes }) => ({ filename, type: contentType, bytes })),
        }, [headers, t.seen.filter(({ body }) => body?.template).map(({ body }) => body.template)]);
      }));
    },
    stop: () => t.handler.close(),
  };
}

/** With POSTERN_TEST_ACCOUNTS=2 the mailbox under test is the second account, behind an empty one on another server. */
export const IS_SECOND = Deno.env.get("POSTERN_TEST_ACCOUNTS") === "2";

async function onOwnMailbox(options: Options) {
  const server = await startMailServer({ shared: options.shared });
  const first = IS_SECOND ? await startMailServer() : undefined;
  const key = "a-token-of-at-least-32-characters";
  const env = { ...server.env, POSTERN_HTTP_TOKEN: key, ...options.env };
  const t = await start({
    ...options,
    key,
    env: first ? { ...asSecond(env), ...envAs("first@other.test", first) } : env,
  });
  const fromUs = <F extends (...all: any[]) => any>(run: F) =>
    ((name: string, input: any = {}, ...rest: any[]) => {
      const needsFrom = first && name === "email_send" && !input.draftId && !input.forwardId;
      return run(name, needsFrom ? { from: ACCOUNT, ...input } : input, ...rest);
    }) as F;
  return {
    t: { ...t, call: fromUs(t.call), fail: fromUs(t.fail), raw: fromUs(t.raw) },
    me: ACCOUNT,
    server,
    org: undefined,
    async deliver(mail: any) {
      await server.deliver(await compose(mail, ACCOUNT), { date: mail.date });
      return undefined;
    },
    async sentEarlier(to: string, subject = "Earlier") {
      const raw = await compose({ from: ACCOUNT, subject }, to);
      await server.deliver(raw, { folder: "Sent", flags: ["\\Seen"], date: "2026-01-01" });
    },
    left: () =>
      Promise.all(
        server.outbox().map(async ({ to, raw }) => {
          const { subject, text, html, replyTo = [], attachments, headers, ...people } = await PostalMime.parse(raw);
          return withWhole({
            recipients: to,
            from: labels([people.from])[0]!,
            to: labels(people.to),
            cc: labels(people.cc),
            headers: Object.fromEntries(headers.map(({ key, value }) => [key, value])),
            replyTo: replyTo.flatMap(({ address }) => address || []),
            subject,
            text,
            html,
            files: attachments.map(({ filename, mimeType, method, content }) => ({
              filename: filename!,
              type: mimeType + (method ? `; method=${method}` : ""),
              bytes: new Uint8Array(content as ArrayBuffer),
            })),
          }, headers);
        }),
      ),
    async stop() {
      await t.handler.close();
      await server[Symbol.asyncDispose]();
      await first?.[Symbol.asyncDispose]();
    },
  };
}

export async function startWorld(service: Service, { env, answer, tools, shared }: Options = {}) {
  const questions: string[] = [];
  const options = {
    tools,
    shared,
    env: { POSTERN_CONFIRM: "never", ...env },
    answer: answer && ((question: string) => (questions.push(question), answer(question))),
  };
  const { t, stop, ...side } = service === "own mailbox"
    ? await onOwnMailbox(options)
    : await onReloop(service === "Reloop, older" ? "older" : "newer", options);
  return {
    client: t.client,
    call: t.call,
    fail: t.fail,
    raw: t.raw,
    questions,
    ...side,
    /** Delivers a mail to the inbox, and gives its id. */
    async receive(mail: any): Promise<string> {
      return await side.deliver(mail) ?? (await t.call("read_mailbox", { limit: 1 })).messages[0].id;
    },
    [Symbol.asyncDispose]: stop,
  };
}

/** Runs a test on each provider. With a real mail server, the sandbox's share has nothing new to show. */
export function eachService(name: string, test: (service: Service) => Promise<void>) {
  const sandboxes: Service[] = SERVER_KIND === "mock" ? ["Reloop, newer", "Reloop, older"] : [];
  for (const service of [...sandboxes, "own mailbox"] as const) Deno.test(`${name} (${service})`, () => test(service));
}
