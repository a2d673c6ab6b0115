import type { ImapFlowError } from "imapflow";
import { cutEnd } from "../../../support/cut.ts";
import { type ErrorDetails, ToolError } from "../../../support/errors.ts";
import { REDACTED, redactSecrets } from "../../../support/redaction.ts";
import type { Account } from "../../../config/account.ts";
import { loginAdvice } from "../../../config/mail_hosts.ts";
import { hostAndPort } from "../../../config/endpoint.ts";
import { withTwinNames } from "../../../config/twins.ts";

const MAX_REPLY_LENGTH = 300;
const CHECK_SERVER = "Try again shortly. If it goes on, tell the user to check POSTERN_IMAP_URL with Postern's doctor.";

type Advice = Omit<ErrorDetails, "message">;

const BUSY: Advice = {
  code: "upstream_error",
  fix: "The mail server is busy. Try again in half a minute.",
  retryable: true,
  retryAfterSeconds: 30,
};
const LIMITED: Advice = {
  code: "rate_limited",
  fix: "Try again in a minute. If it goes on, ask the user to close other mail apps that use this account.",
  retryable: true,
  retryAfterSeconds: 60,
};
const TRAFFIC: Advice = {
  code: "rate_limited",
  fix: "Tell the user that the provider has paused this account's IMAP for too much traffic, which can last up to a " +
    "day. It has nothing to do with storage. Do not try again within an hour.",
  retryable: true,
  retryAfterSeconds: 3600,
};
const REFUSED: Advice = {
  code: "upstream_error",
  fix: "Try once more. If it is refused again, tell the user what the mail server said.",
  retryable: true,
};
const NOT_CONNECTED: Advice = {
  code: "forbidden",
  fix:
    "Tell the user that Microsoft took the sign-in but not for this mailbox: IMAP is switched off for it, or another " +
    "account signed in. It sometimes passes by itself.",
};

/** By the response codes of RFC 5530, and Gmail's own. */
const BY_CODE: Record<string, Advice> = {
  UNAVAILABLE: BUSY,
  INUSE: BUSY,
  LIMIT: LIMITED,
  THROTTLED: LIMITED,
  OVERQUOTA: { code: "quota_exceeded", fix: "Tell the user that the mailbox is full." },
  NOPERM: { code: "forbidden", fix: "Tell the user that the account has no right to do this in that folder." },
};
/** Gmail gives its limits no code, or that of a full mailbox. Under any other code, the words may be a folder's name. */
const VAGUE_CODES = ["", "ALERT", "OVERQUOTA", "LIMIT", "UNAVAILABLE"];
const TRAFFIC_WORDS = /exceeded.{0,40}bandwidth|bandwidth.{0,40}(?:limit|exceeded)/i;
const LIMIT_WORDS = /too many (?:simultaneous|connections|commands|requests)|rate.?limit|throttled/i;

/** The server answered NO or BAD, so the connection is sound and the command did not take effect. */
export class CommandRefused extends ToolError {}

/** The server refused with a fault of its own, as Dovecot does when a search meets a damaged mail. */
export class ServerFault extends CommandRefused {}

/** The server said BYE in place of an answer, so whether the command took effect is unknown. */
export class HungUp extends ToolError {}

/** A server's reply as imapflow parses it. */
export interface Reply {
  attributes?: { section?: { value?: unknown }[] }[];
}

/** The response code of a reply, if it has one. */
export function codeOf({ attributes }: Reply): string | undefined {
  const code = attributes?.[0]?.section?.[0]?.value;
  return typeof code === "string" ? code.toUpperCase() : undefined;
}

/** imapflow fills in `serverResponseCode` for some commands, and leaves the parsed reply for others, such as FETCH. */
function responseCodeOf({ serverResponseCode, response }: ImapFlowError): string {
  return serverResponseCode ?? codeOf(Object(response)) ?? "";
}

/** The advice that a refusal or a BYE calls for, where it says enough for any. */
function adviceFor(error: ImapFlowError): Advice | undefined {
  if (error.throttleReset) {
    const retryAfterSeconds = Math.ceil(error.throttleReset / 1000);
    return { ...LIMITED, fix: `Try again in ${retryAfterSeconds} seconds.`, retryAfterSeconds };
  }
  const code = responseCodeOf(error);
  const words = VAGUE_CODES.includes(code) ? error.responseText ?? error.reason ?? "" : "";
  if (/authenticated but not connected/i.test(words)) return NOT_CONNECTED;
  return TRAFFIC_WORDS.test(words) ? TRAFFIC : LIMIT_WORDS.test(words) ? LIMITED : BY_CODE[code];
}

/** Whether a refusal or a BYE asks the client to come back later: for any reason, or for a limit on the account. */
export function asksToWait(error: ImapFlowError, reason: "any" | "limit"): boolean {
  const advice = adviceFor(error);
  return reason === "limit" ? advice?.code === "rate_limited" : advice?.retryAfterSeconds !== undefined;
}

/** Whether an error is the server's answer to a command. */
export function isAnswer(error: ImapFlowError): boolean {
  return error.responseStatus === "NO" || error.responseStatus === "BAD";
}

/** Each form in which the account's secret goes to a server. */
function spellingsOf({ login, credential, imap }: Account): string[] {
  const { password, accessToken } = credential?.() ?? {};
  const plain = password ?? accessToken;
  if (!plain) return [];
  const bearer = `\x01auth=Bearer ${plain}\x01\x01`;
  const framed = password
    ? [plain, `\0${login}\0${plain}`]
    : [`user=${login}${bearer}`, `n,a=${login},\x01host=${imap.host}\x01port=${imap.port}${bearer}`];
  const encoded = framed.map((text) => new TextEncoder().encode(text).toBase64());
  return [...encoded, JSON.stringify(plain).slice(1, -1), plain];
}

/** A server's reply as one short line without the secret, since a server may echo a login that it did not understand. */
export function safely(reply: string, account: Account): string {
  // A token is long, so an echo may hold only a piece of it, which no search for the whole would find.
  const whole = redactSecrets(reply, spellingsOf(account));
  const hidden = account.credential?.().accessToken ? whole.replace(/[\w+/=~-]{40,}/g, REDACTED) : whole;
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
  const named = (fix: string): string => withTwinNames(fix, account.number);
  const said = typeof error.response === "string" ? error.response : undefined;
  const reply = safely(error.responseText ?? said ?? error.reason ?? error.message, account);
  if (isAnswer(error) || error.authenticationFailed) {
    const advice: Advice = adviceFor(error) ??
      (error.authenticationFailed ? { code: "unauthorized", fix: named(loginAdvice(account)) } : REFUSED);
    const Refusal = /^(?:SERVERBUG|CORRUPTION)$/.test(responseCodeOf(error)) ? ServerFault : CommandRefused;
    return new Refusal({ ...advice, message: `IMAP ${error.responseStatus ?? "NO"}: ${reply}` });
  }
  if (error.reason && asksToWait(error, "any")) {
    return new HungUp({ ...adviceFor(error)!, message: `IMAP BYE: ${reply}` });
  }
  if (error.reason && error.code === "NoConnection") {
    return new HungUp({ ...REFUSED, code: "network_error", message: `The mail server hung up: ${reply}` });
  }
  if (/TIMEOUT|TIMEDOUT/.test(error.code ?? "")) {
    const message = `The IMAP server ${server} did not answer within ${account.timeoutMs} ms.`;
    return new ToolError({ code: "timeout", message, fix: named(CHECK_SERVER), retryable: true });
  }
  if (isUntrusted(error)) {
    return new ToolError({
      code: "network_error",
      message: `No trusted TLS connection to ${server} could be made, so the ${
        account.signIn ? "token" : "password"
      } was not sent: ${reply}`,
      fix: named(
        "Tell the user to check POSTERN_IMAP_URL (imaps:// for TLS, imap:// for STARTTLS, and the name on the " +
          "certificate), and to set POSTERN_CA_FILE if the certificate is a private one.",
      ),
    });
  }
  return new ToolError({
    code: "network_error",
    message: `The connection to the IMAP server ${server} failed: ${reply}`,
    why: error.code?.startsWith("ClosedAfterConnect")
      ? "The server hung up before the login was done. Some do when the account has too many connections open."
      : undefined,
    fix: named(CHECK_SERVER),
    retryable: true,
  });
}
