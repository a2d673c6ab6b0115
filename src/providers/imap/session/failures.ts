import type { ImapFlowError } from "imapflow";
import { cutEnd } from "../../../support/cut.ts";
import { type ErrorDetails, ToolError } from "../../../support/errors.ts";
import { redactSecrets } from "../../../support/redaction.ts";
import type { Account } from "../../../config/account.ts";
import { loginAdvice } from "../../../config/mail_hosts.ts";
import { hostAndPort } from "../../../config/endpoint.ts";

const MAX_REPLY_LENGTH = 300;
const CHECK_SERVER = "Try again shortly. If it goes on, tell the user to check POSTERN_IMAP_URL with Postern's doctor.";

type Advice = Omit<ErrorDetails, "message">;

const BUSY: Advice = { code: "upstream_error", fix: "Try again in a minute.", retryable: true };
const LIMITED: Advice = {
  code: "rate_limited",
  fix: "Try again in a minute. If it goes on, ask the user to close other mail apps that use this account.",
  retryable: true,
};
const REFUSED: Advice = {
  code: "upstream_error",
  fix: "Try once more. If it is refused again, tell the user what the mail server said.",
  retryable: true,
};

/** By the response codes of RFC 5530, and imapflow's own for Microsoft's throttling. */
const BY_CODE: Record<string, Advice> = {
  UNAVAILABLE: BUSY,
  INUSE: BUSY,
  LIMIT: LIMITED,
  ETHROTTLE: LIMITED,
  OVERQUOTA: { code: "quota_exceeded", fix: "Tell the user that the mailbox is full." },
  NOPERM: { code: "forbidden", fix: "Tell the user that the account has no right to do this in that folder." },
};

/** The server answered NO or BAD, so the connection is sound and the command did not take effect. */
export class CommandRefused extends ToolError {}

/** Whether an error is the server's answer to a command. */
export function isAnswer(error: ImapFlowError): boolean {
  return error.responseStatus === "NO" || error.responseStatus === "BAD";
}

/** A server's reply as one short line without the password, since a server may echo a login that it did not understand. */
export function safely(reply: string, { login, password }: Account): string {
  const plain = password?.();
  const encoded = [plain, `\0${login}\0${plain}`].map((text = "") => new TextEncoder().encode(text).toBase64());
  const hidden = plain ? redactSecrets(reply, [...encoded, JSON.stringify(plain).slice(1, -1), plain]) : reply;
  return cutEnd(hidden.replace(/[\s\p{C}]+/gu, " ").trim(), MAX_REPLY_LENGTH);
}

/** Whether an error means that TLS could not be started, or that the certificate was refused. */
export function isUntrusted({ code = "", message, tlsFailed }: ImapFlowError): boolean {
  return tlsFailed === true || /CERT|TLS_|SSL|UNABLE_TO_VERIFY/.test(code) ||
    /certificate|corrupt message/i.test(message);
}

/** What the model is told about an error from imapflow or its socket. */
export function failureOf(error: ImapFlowError, account: Account): ToolError {
  const server = hostAndPort(account.imap);
  const said = typeof error.response === "string" ? error.response : undefined;
  const reply = safely(error.responseText ?? said ?? error.reason ?? error.message, account);
  if (isAnswer(error) || error.authenticationFailed) {
    // Gmail gives no code when the account has too many connections.
    const code = /too many simultaneous/i.test(reply) ? "LIMIT" : error.serverResponseCode ?? error.code;
    const advice: Advice = BY_CODE[code ?? ""] ??
      (error.authenticationFailed ? { code: "unauthorized", fix: loginAdvice(account) } : REFUSED);
    return new CommandRefused({ ...advice, message: `IMAP ${error.responseStatus ?? "NO"}: ${reply}` });
  }
  if (/TIMEOUT|TIMEDOUT/.test(error.code ?? "")) {
    const message = `The IMAP server ${server} did not answer within ${account.timeoutMs} ms.`;
    return new ToolError({ code: "timeout", message, fix: CHECK_SERVER, retryable: true });
  }
  if (isUntrusted(error)) {
    return new ToolError({
      code: "network_error",
      message: `No trusted TLS connection to ${server} could be made, so the password was not sent: ${reply}`,
      fix: "Tell the user to check POSTERN_IMAP_URL (imaps:// for TLS, imap:// for STARTTLS, and the name on the " +
        "certificate), and to set POSTERN_CA_FILE if the certificate is a private one.",
    });
  }
  return new ToolError({
    code: "network_error",
    message: `The connection to the IMAP server ${server} failed: ${reply}`,
    why: error.code?.startsWith("ClosedAfterConnect")
      ? "The server hung up before the login was done. Some do when the account has too many connections open."
      : undefined,
    fix: CHECK_SERVER,
    retryable: true,
  });
}

/** Past this many refusals the fault is the server's, and not a few mails'. */
const MAX_REFUSALS = 40;

/** Fetches `uids`, halving them where the server refuses, until the mails that it refuses alone are known. */
export async function fetchAroundDamage<T>(
  uids: number[],
  fetch: (uids: number[]) => Promise<T[]>,
): Promise<{ fetched: T[]; refused: Map<number, ToolError> }> {
  const refused = new Map<number, ToolError>();
  let refusals = 0;
  async function some(uids: number[]): Promise<T[]> {
    try {
      return await fetch(uids);
    } catch (error) {
      const mayBeDamage = error instanceof CommandRefused && error.details.code === "upstream_error";
      if (!mayBeDamage || ++refusals > MAX_REFUSALS) throw error;
      if (uids.length === 1) return (refused.set(uids[0]!, error), []);
      const half = Math.ceil(uids.length / 2);
      return [...await some(uids.slice(0, half)), ...await some(uids.slice(half))];
    }
  }
  const fetched = await some(uids);
  if (uids.length > 1 && refused.size === uids.length) throw refused.get(uids[0]!);
  return { fetched, refused };
}
