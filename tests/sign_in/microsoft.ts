// A stand-in for Microsoft's token endpoint and Graph's sendMail, written from their references. It serves over TLS.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer } from "node:https";
import { text } from "node:stream/consumers";
import PostalMime from "postal-mime";
import type { MailServer } from "../support/mail_server.ts";

export const IMAP_TOKEN = "imap-token-0123456789";
const MAX_REQUEST_BYTES = 4 * 1024 * 1024;

export async function startMicrosoft(mailServer: MailServer) {
  const state = {
    consented: new Set<string>(),
    /** The scope of each request for consent or for a token. */
    asked: [] as string[],
    graphToken: "graph-token-1",
    tokenError: undefined as string | undefined,
    /** What to do with the next sendMail requests: answer with a status, or take the mail and drop the connection. */
    faults: [] as (number | "drop")[],
    requests: 0,
    /** When set, it behaves as Google is said to: it wants this, and a refresh brings no new refresh token. */
    clientSecret: undefined as string | undefined,
    sent: [] as { to: string[]; raw: string }[],
  };

  function token(form: URLSearchParams): [number, object] {
    const scope = form.get("scope") ?? "";
    state.asked.push(scope);
    const rights = scope.split(" ").filter((one) => one !== "offline_access");
    const refuse = (
      description: string,
    ): [number, object] => [400, { error: "invalid_grant", error_description: description }];
    if (state.tokenError) return refuse(state.tokenError.replace("TOKEN", form.get("refresh_token")!));
    if (new Set(rights.map((right) => new URL(right).host)).size !== 1) {
      return refuse("AADSTS28000: One resource only.");
    }
    if (!rights.every((right) => state.consented.has(right))) return refuse("AADSTS65001: No consent.");
    if (form.get("client_secret") !== (state.clientSecret ?? null)) return [401, { error: "invalid_client" }];
    if (form.get("grant_type") === "refresh_token" && !form.get("refresh_token")?.startsWith("refresh!")) {
      return refuse("Unknown.");
    }
    const rotates = !state.clientSecret || form.has("code");
    const access_token = scope.includes("Mail.Send") ? state.graphToken : IMAP_TOKEN;
    return [200, {
      token_type: "Bearer",
      expires_in: 3599,
      access_token,
      refresh_token: rotates ? `refresh!${crypto.randomUUID()}` : undefined,
      id_token: "a.b.c",
    }];
  }

  async function sendMail({ headers }: IncomingMessage, body: string): Promise<[number, object?] | undefined> {
    state.requests++;
    const refuse = (
      status: number,
      code: string,
    ): [number, object] => [status, { error: { code, message: `For ${headers.authorization}` } }];
    if (Number(headers["content-length"]) !== body.length) return refuse(411, "LengthRequired");
    if (headers.authorization !== `Bearer ${state.graphToken}`) return refuse(401, "InvalidAuthenticationToken");
    if (body.length > MAX_REQUEST_BYTES) return refuse(413, "RequestEntityTooLarge");
    if (headers["content-type"] !== "text/plain" || /[^A-Za-z0-9+/=]/.test(body)) {
      return refuse(400, "ErrorMimeContentInvalidBase64String");
    }
    const fault = state.faults.shift();
    if (typeof fault === "number") return refuse(fault, "Fault");
    const raw = Buffer.from(body, "base64").toString();
    const { to = [], cc = [], bcc = [] } = await PostalMime.parse(raw);
    state.sent.push({ to: [...to, ...cc, ...bcc].flatMap(({ address }) => address ?? []), raw });
    if (fault) return undefined;
    await mailServer.deliver(raw, { folder: "Sent" });
    return [202];
  }

  const server = createServer(mailServer.tls, async (request: IncomingMessage, response: ServerResponse) => {
    const body = await text(request);
    const answer = request.url === "/token"
      ? token(new URLSearchParams(body))
      : request.url === "/v1.0/me/sendMail"
      ? await sendMail(request, body)
      : [404] as const;
    if (!answer) return void request.socket.destroy();
    response.writeHead(answer[0], { "content-type": "application/json", "retry-after": "7" }).end(
      JSON.stringify(answer[1]),
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `https://localhost:${(server.address() as { port: number }).port}`;
  const stop = async () => {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  };
  return {
    state,
    stop,
    env: {
      POSTERN_CLIENT_ID: "postern",
      POSTERN_AUTHORIZE_URL: `${url}/authorize`,
      POSTERN_TOKEN_URL: `${url}/token`,
      POSTERN_GRAPH_URL: url,
    },
    /** Does what the browser and the consent page would. */
    async consent(opened: string) {
      const query = new URL(opened).searchParams;
      state.asked.push(query.get("scope")!);
      for (const right of query.get("scope")!.split(" ")) state.consented.add(right);
      await (await fetch(`${query.get("redirect_uri")}?code=the-code&state=${query.get("state")}`)).text();
    },
    [Symbol.asyncDispose]: stop,
  };
}
