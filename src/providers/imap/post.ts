// The HTTP that an own mailbox needs: for tokens, and for Graph. Neither a refresh token nor a mail may arrive twice, so
// each request has a connection of its own and is never repeated or redirected. `fetch` also cannot take a private CA.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { type IncomingMessage, request as httpRequest } from "node:http";
import { connect, isIP } from "node:net";
import { connect as connectTls } from "node:tls";
import type { Account } from "../../config/account.ts";
import { twinName } from "../../config/twins.ts";
import { type ErrorDetails, ToolError } from "../../support/errors.ts";
import { VERSION } from "../../support/version.ts";
import { isUntrusted, safely } from "./session/failures.ts";
import { tlsOptions } from "./trust.ts";

const MAX_REPLY_BYTES = 256 * 1024;
/** An upload may take a second longer for every 30 kB, as on IMAP. */
const SENT_BYTES_PER_MS = 30;

/** A server's answer. Its text is empty when it broke off or was too long, since the status still counts. */
export interface Answer {
  status: number;
  retryAfter?: string;
  text: string;
}

/** No answer came. Unless `wasConnected`, the server has seen nothing of the request. */
export class NoAnswer extends ToolError {
  constructor(details: ErrorDetails, readonly wasConnected: boolean) {
    super(details);
  }
}

async function textOf(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) return "";
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Makes one POST. */
export async function post(
  account: Account,
  url: string,
  headers: Record<string, string>,
  body: string,
): Promise<Answer> {
  const { protocol, host, hostname, port, pathname, search } = new URL(url);
  const isTls = protocol === "https:";
  const server = { host: hostname.replace(/^\[|\]$/g, ""), port: Number(port) || (isTls ? 443 : 80) };
  const tls = { ...await tlsOptions(account), servername: isIP(server.host) ? undefined : server.host };
  let [wasConnected, isLate] = [false, false];
  const onConnect = (): void => void (wasConnected = true);
  const request = httpRequest({
    method: "POST",
    path: pathname + search,
    headers: { ...headers, host, "user-agent": `postern/${VERSION}` },
    // node:https would list the system's certificates, which needs --allow-sys.
    createConnection: () => isTls ? connectTls({ ...server, ...tls }, onConnect) : connect(server, onConnect),
  });
  request.on("error", () => {});
  const timer = setTimeout(() => {
    isLate = true;
    request.destroy(new Error("late"));
  }, account.timeoutMs + body.length / SENT_BYTES_PER_MS);
  try {
    const [response] = await once(request.end(body), "response") as [IncomingMessage];
    const text = await textOf(response).catch(() => "");
    return { status: response.statusCode!, retryAfter: response.headers["retry-after"], text };
  } catch (error) {
    const message = isLate
      ? `No answer came from ${host} in ${account.timeoutMs} ms.`
      : `The connection to ${host} failed: ${safely((error as Error).message, account)}`;
    const fix = isUntrusted(error as Error)
      ? `Tell the user that any ${
        twinName("POSTERN_CA_FILE", account.number)
      } must hold the issuer of that host's certificate.`
      : "Check the network, and try again shortly.";
    throw new NoAnswer({ code: isLate ? "timeout" : "network_error", message, fix, retryable: true }, wasConnected);
  } finally {
    clearTimeout(timer);
    request.destroy();
  }
}
