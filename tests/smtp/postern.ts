// deno-lint-ignore-file no-explicit-any
import PostalMime from "postal-mime";
import type { Tool } from "../../mod.ts";
import { connectTo } from "../imap/mailbox.ts";
import { ACCOUNT, type MailServer } from "../support/mail_server.ts";

export const MAIL = { to: "ada@example.com", subject: "Hello", text: "A short note." };

/** One Postern process on the server's account, with a real client. It asks nobody unless `env` says so. */
export async function startPostern(server: MailServer, env: Record<string, string> = {}, tools?: Tool[]) {
  const calls = await connectTo({ ...server.env, POSTERN_CONFIRM: "never", ...env }, tools);
  return {
    ...calls,
    send: (fields: object = {}) => calls.call("email_send", { ...MAIL, ...fields }),
    failToSend: (fields: object, code: string) => calls.fail("email_send", { ...MAIL, ...fields }, code),
    newestId: async () => (await calls.call("read_mailbox")).messages[0].id as string,
  };
}

/** Spares a test the wait to learn whether the provider files its own copy. */
export const FILES_AT_ONCE = { POSTERN_SAVE_SENT: "true" };

export function parse({ raw }: { raw: string }): Promise<any> {
  return PostalMime.parse(raw, { rfc822Attachments: true });
}

export function rawMail(headers: Record<string, string>, body = "Hello.") {
  const all = { From: "ana@example.com", To: ACCOUNT, Subject: "A question", ...headers };
  return `${Object.entries(all).map(([name, value]) => `${name}: ${value}\n`).join("")}\n${body}\n`;
}
