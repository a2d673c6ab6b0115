import type SMTPConnection from "nodemailer/lib/smtp-connection";
import { type Delivery, SendError } from "../../../backend/sending.ts";
import { type SendingAccount, smtpLogin } from "../../../config/account.ts";
import { hostAndPort } from "../../../config/endpoint.ts";
import { loginAdvice } from "../../../config/mail_hosts.ts";
import { withTwinNames } from "../../../config/twins.ts";
import { type ErrorDetails, ToolError } from "../../../support/errors.ts";
import { isUntrusted, safely } from "../session/failures.ts";

/** An error from nodemailer or its socket. */
export type SmtpError = SMTPConnection.SMTPError;

/** A recipient whom a mail did not go to, and why. */
export type Refused = NonNullable<Delivery["refused"]>[number];

type Advice = Pick<ErrorDetails, "code" | "fix">;

/** Opens the `fix` of every failure that surely sent nothing. */
export const NOTHING_SENT = "Nothing was sent. ";
const TRY_AGAIN = "Try again shortly, unchanged. If it goes on, tell the user to check POSTERN_SMTP_URL.";
/** The `fix` of every failure that leaves the outcome unknown. */
export const MAY_BE_OUT = "The mail may have gone out, so do not reword it or use a new idempotencyKey. " +
  "Repeat the call unchanged: that sends nothing, and looks for it in Sent. If it is not found, tell the user.";
const SMTP_IS_OFF =
  "Tell the user that Microsoft has SMTP switched off for this mailbox. Without POSTERN_SMTP_URL, and " +
  "after a new login, Postern sends through Graph instead.";

/** What to do about a refusal, by the command and the reply. The first match counts. */
const REFUSALS: [RegExp, Advice][] = [
  [/^[^:]*: 4/, { code: "upstream_error", fix: "The refusal is temporary. Try again later with the same input." }],
  [/^RCPT TO:/, { code: "validation_error", fix: "Check each address with the user." }],
  [/^[^:]*: \d+[ -]5\.4\.5/, { code: "quota_exceeded", fix: "Tell the user that the sending limit is reached." }],
  [/^[^:]*: 552[ -](?!5\.7)/, { code: "validation_error", fix: "Attach fewer or smaller files." }],
  [/^MAIL FROM:/, { code: "forbidden", fix: "Tell the user that the server does not let the account send this way." }],
];
const OTHER_REFUSAL: Advice = { code: "upstream_error", fix: "Tell the user what the mail server said." };

function said({ response, message }: SmtpError, account: SendingAccount): string {
  return safely(response || message, { ...account, login: smtpLogin(account) });
}

/** The refusal of one recipient, as it is reported. */
export function refusalOf(error: SmtpError, account: SendingAccount): Refused {
  const later = error.response?.startsWith("4") ? " That is temporary: send to this address alone later." : "";
  return { address: error.recipient!, reason: `the mail server said ${JSON.stringify(said(error, account))}.${later}` };
}

function isRefusal({ response = "" }: SmtpError): boolean {
  return /^[45]\d\d/.test(response);
}

/** A server that relays as it receives answers 421 or 4.4.x when it has lost the next hop, which may have the mail. */
function rulesOutDelivery(error: SmtpError): boolean {
  return isRefusal(error) && error.command === "DATA" && !/^(?:421|4\d\d[ -]4\.4\.)/.test(error.response!);
}

function detailsOf(error: SmtpError, account: SendingAccount): ErrorDetails {
  const server = `the SMTP server ${hostAndPort(account.smtp)}`;
  const reply = said(error, account);
  if (error.code === "ETLS" || isUntrusted({ name: error.name, message: error.message, code: error.originalCode })) {
    return {
      code: "network_error",
      message: `No trusted TLS connection to ${server} could be made: ${reply}`,
      fix: "Tell the user to check POSTERN_SMTP_URL (smtps:// for TLS, smtp:// for STARTTLS, and the name on the " +
        "certificate), and to set POSTERN_CA_FILE if the certificate is a private one.",
    };
  }
  if (error.code === "EAUTH" && /SmtpClientAuthentication/i.test(reply)) {
    return { code: "forbidden", message: `SMTP ${reply}`, fix: SMTP_IS_OFF };
  }
  if (error.code === "EAUTH" && !error.response?.startsWith("4")) {
    return { code: "unauthorized", message: `SMTP ${reply}`, fix: loginAdvice(account) };
  }
  if (isRefusal(error)) {
    const [, advice = OTHER_REFUSAL] = REFUSALS.find(([pattern]) => pattern.test(`${error.command}: ${reply}`)) ?? [];
    const why = error.rejected && `It refused every recipient: ${error.rejected.join(", ")}.`;
    return { ...advice, message: `SMTP ${reply}`, why };
  }
  if (error.code === "ETIMEDOUT") {
    return { code: "timeout", message: `No answer came from ${server} in ${account.timeoutMs} ms.`, fix: TRY_AGAIN };
  }
  return { code: "network_error", message: `The connection to ${server} failed: ${reply}`, fix: TRY_AGAIN };
}

/** What a failure says of the mail. Its code cannot tell: that depends on whether the whole body had been written. */
export function sendErrorOf(error: SmtpError, bodyEnded: boolean, account: SendingAccount): SendError {
  if (error instanceof ToolError) return new SendError(error.details, "not_sent");
  const details = detailsOf(error, account);
  if (bodyEnded && !rulesOutDelivery(error)) return new SendError({ ...details, fix: MAY_BE_OUT }, "unknown");
  return new SendError({ ...details, fix: NOTHING_SENT + withTwinNames(details.fix, account.number) }, "not_sent");
}
