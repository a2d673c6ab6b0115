import type { Config } from "../../../config/config.ts";
import { isLoopback } from "../../../support/hostname.ts";
import { answerError, HttpError } from "../http_error.ts";

/** Whether a browser page at `origin` may call. An entry with no scheme or port allows any. */
function isOriginAllowed(origin: string, { allowedOrigins, oauth }: Config): boolean {
  if (origin === oauth?.publicUrl) return true;
  const url = URL.parse(origin);
  if (!url) return false;
  const spellings = [`${url.protocol}//${url.host}`, url.host, url.hostname];
  return allowedOrigins ? spellings.some((spelling) => allowedOrigins.includes(spelling)) : isLoopback(url.hostname);
}

function preflight({ headers }: Request): Response {
  const allowed = headers.get("access-control-request-headers") ?? "";
  return new Response(null, {
    status: 204,
    headers: { "access-control-allow-methods": "POST", "access-control-allow-headers": allowed },
  });
}

/** Lets only allowed browser pages through to `serve`, and gives them CORS headers. A request from no page passes. */
export async function withOriginCheck(
  request: Request,
  config: Config,
  serve: () => Promise<Response>,
): Promise<Response> {
  const origin = request.headers.get("origin");
  if (origin === null) return await serve();
  if (!isOriginAllowed(origin, config)) {
    throw new HttpError(403, "This Origin is not allowed. Add it to MCP_ALLOWED_ORIGINS.");
  }
  const response = request.method === "OPTIONS" ? preflight(request) : await serve().catch(answerError);
  response.headers.set("access-control-allow-origin", origin);
  response.headers.set("access-control-expose-headers", "www-authenticate, retry-after, mcp-session-id");
  response.headers.append("vary", "origin");
  return response;
}
