// Microsoft Graph's route for a whole MIME mail. It has no envelope, so the headers decide who gets the mail.
import type { Buffer } from "node:buffer";
import PostalMime, { type Address as Parsed } from "postal-mime";
import { type OutgoingMail, recipientsOf, SendError } from "../../../backend/sending.ts";
import type { Account } from "../../../config/account.ts";
import { type Address, bareAddress } from "../../../support/address.ts";
import { type ErrorDetails, invalid, type ToolError } from "../../../support/errors.ts";
import { type Answer, NoAnswer, post } from "../post.ts";
import { safely } from "../session/failures.ts";
import { withCredential } from "../sign_in/credential.ts";
import { MAY_BE_OUT, NOTHING_SENT } from "./smtp_failures.ts";
import { asUnsent } from "./submit.ts";

/** A request holds 4 MB, and base64 adds a third to the mail. */
const MAX_MAIL_BYTES = 3_000_000;
/** The limit as people meet it: files are in base64 within the mail too. */
export const GRAPH_LIMIT = "mail of up to 3 MB as encoded, which is about 2.1 MB of files";
const USUAL_WAIT_SECONDS = 60;

type Advice = Omit<ErrorDetails, "message">;

const SMALLER = "Attach fewer or smaller files, or save it with draft: true for the user to send.";
const BY_STATUS: Record<number, Advice> = {
  400: { code: "validation_error", fix: "Check each address with the user." },
  401: { code: "unauthorized", fix: "Ask the user to run Postern's login for this account again." },
  403: { code: "forbidden", fix: "Tell the user that Microsoft does not let the account send this way." },
  413: { code: "validation_error", fix: SMALLER },
};
const OTHER_REFUSAL: Advice = { code: "upstream_error", fix: "Tell the user what Microsoft said." };

function tooLarge(): ToolError {
  return invalid(`The mail is too large: Microsoft Graph takes ${GRAPH_LIMIT}. Nothing was sent.`, SMALLER);
}

/** Refuses a mail that is too large even before it is encoded. */
export function requireRoomFor({ attachments = [], text = "", html = "" }: OutgoingMail): void {
  const least = attachments.reduce((sum, { bytes }) => sum + bytes.length, text.length + html.length);
  if (least > MAX_MAIL_BYTES) throw tooLarge();
}

function listed(addresses: (Address | Parsed)[] = []): string {
  const flat = addresses.flatMap((one) => "group" in one && one.group ? one.group : [one]);
  return [...new Set(flat.map(({ address = "" }) => bareAddress(address)?.toLowerCase()))].sort().join(" ");
}

/** Refuses an encoded mail that is too large, or whose headers name anyone but those whom the gate has checked. */
export async function requireFaithful(raw: Buffer, mail: OutgoingMail): Promise<void> {
  if (raw.length > MAX_MAIL_BYTES) throw tooLarge();
  const written = await PostalMime.parse(raw.subarray(0, raw.indexOf("\r\n\r\n") + 4));
  const isSame = (["to", "cc", "bcc"] as const).every((field) => listed(written[field]) === listed(mail[field]));
  // A server that reads an address as an encoded word would deliver to whatever that spells.
  if (isSame && !recipientsOf(mail).some((address) => address.includes("=?"))) return;
  throw invalid(
    "A recipient cannot be written in a header so that Microsoft is sure to read the same address. Nothing was sent.",
    "Give each recipient as a plain address, with no name.",
  );
}

function saidIn({ status, text }: Answer, account: Account): string {
  try {
    const { code, message } = JSON.parse(text).error;
    return safely(`Microsoft Graph ${status} ${code}: ${message}`, account);
  } catch {
    return `Microsoft Graph answered with status ${status}.`;
  }
}

/** Only a refusal of the request shows that nothing left. A gateway's error or timeout may come after the mail has. */
function failureOf(answer: Answer, account: Account): SendError {
  const { status, retryAfter } = answer;
  const said = { message: saidIn(answer, account), status };
  if (status < 400 || status >= 500 || status === 408) {
    return new SendError({ ...said, code: "upstream_error", fix: MAY_BE_OUT }, "unknown");
  }
  const retryAfterSeconds = Number(retryAfter) || USUAL_WAIT_SECONDS;
  const advice: Advice = status === 429
    ? { code: "rate_limited", fix: `Try again in ${retryAfterSeconds} seconds.`, retryable: true, retryAfterSeconds }
    : BY_STATUS[status] ?? OTHER_REFUSAL;
  return new SendError({ ...said, ...advice, fix: NOTHING_SENT + advice.fix }, "not_sent");
}

/** Hands over a mail that has its Bcc written in. Graph takes that header out, and files the Sent copy itself. */
export async function sendThroughGraph(
  account: Account,
  mail: OutgoingMail,
  raw: Buffer,
  beforeLeaving: () => void,
): Promise<void> {
  await requireFaithful(raw, mail).catch((error: ToolError) =>
    Promise.reject(new SendError(error.details, "not_sent"))
  );
  await withCredential(account, "graphUrl", async (ready) => {
    const headers = { authorization: `Bearer ${ready.credential!().accessToken}`, "content-type": "text/plain" };
    const body = raw.toString("base64");
    beforeLeaving();
    const answer = await post(ready, `${account.graphUrl}/v1.0/me/sendMail`, headers, body).catch((error) => {
      if (!(error instanceof NoAnswer && error.wasConnected)) throw error;
      throw new SendError({ ...error.details, fix: MAY_BE_OUT, retryable: false }, "unknown");
    });
    if (answer.status !== 202) throw failureOf(answer, ready);
  }).catch(asUnsent);
}
