// deno-lint-ignore-file no-explicit-any
import { createLogger } from "../../mod.ts";
import { ReloopInbox } from "../../src/providers/reloop/inbox.ts";
import { LIST_HEADERS, ListHeaders } from "../../src/providers/reloop/reading/list_headers.ts";
import { createRequester } from "../../src/providers/reloop/request.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { receive } from "../../src/sandbox/receive.ts";
import { type Incoming, type LogRow, newRow } from "../../src/sandbox/rows.ts";
import { openStore } from "../../src/store/mod.ts";
import { INBOX, KEY } from "../support/calls.ts";

const START = Date.parse("2026-01-01T00:00:00Z");

/** The time some minutes after the first mail of a test. */
export const minute = (count: number) => new Date(START + count * 60_000).toISOString();

/** Reloop's inbox on an empty sandbox, without a client in between, for tests that make many calls. */
export function openInbox(flavour: "older" | "newer" = "newer") {
  const sandbox = createSandbox({ flavour, mail: [] });
  const org = sandbox.organizationOf(KEY);
  const routes: string[] = [];
  const warnings = new Set<string>();
  /** `before` runs ahead of each request, and may answer in the sandbox's place. */
  const hooks: { before?: (route: string) => any } = {};
  async function fetch(url: string, init: RequestInit) {
    const route = `${init.method} ${new URL(url).pathname}`;
    routes.push(route);
    const answer = hooks.before?.(route);
    return answer instanceof Response ? answer : await sandbox.fetch(new Request(url, init));
  }
  const { signal } = new AbortController();
  const upstream = {
    baseUrl: "http://127.0.0.1:9",
    timeoutMs: 60_000,
    fetch,
    logger: createLogger({ level: "silent" }),
  };
  const call = { signal, warn: (sentence: string) => warnings.add(sentence), progress() {} };
  const request = createRequester(upstream, KEY, signal);
  const inbox = new ReloopInbox(request, call, new ListHeaders(request, openStore(undefined).table(LIST_HEADERS), KEY));

  return {
    inbox,
    org,
    routes,
    hooks,
    warned: () => [...warnings].join("\n"),
    receive: (mail: Partial<Incoming> = {}, mailbox = org.mailboxes[0]!) =>
      receive(org, mailbox, { fromEmail: "ana@example.com", ...mail }),
    /** Logs a sent mail, in a thread if one is named. */
    logSent(mail: Partial<LogRow> = {}, threadId = "") {
      const log = {
        ...newRow("eml"),
        ...{ fromEmail: INBOX, fromName: null, toEmails: ["ana@example.com"], ccEmails: null, bccEmails: null },
        ...{ subject: "Sent", textBody: "Text", htmlBody: null, status: "delivered", ...mail },
      };
      org.logs.set(log.id, log);
      org.threads.get(threadId)?.entries.push(log);
      return log;
    },
    /** Up to `limit` mails as the tools take them, with the cursor that leads on. */
    async page(query: object = {}, limit = 10) {
      const found = await inbox.find({
        folder: "all",
        receivedOnly: !("folder" in query),
        limit,
        purpose: "latest",
        ...query,
      });
      for (const gap of found.gaps) warnings.add(gap);
      const messages: any[] = await inbox.load(found.rows);
      const position = await found.after(found.rows.length);
      return { messages, next: position?.cursor, offset: position?.offset, found };
    },
  };
}

export const idsOf = (mails: { id: string }[]) => mails.map(({ id }) => id);

/** Answers matching requests with an error. */
export const failing = (pattern: RegExp, status: number, message = "Not found") => (route: string) =>
  pattern.test(route) && Response.json({ message }, { status });
