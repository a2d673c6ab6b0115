import type { Capacity } from "../admission/capacity.ts";
import { HttpError } from "../http_error.ts";
import { readText } from "../admission/request_body.ts";
import { Authorizer } from "./authorize.ts";
import { documentsOf } from "./metadata.ts";
import { errorPage } from "./page.ts";
import { type Authority, OAuthError } from "./protocol.ts";
import { register } from "./register.ts";
import { TokenIssuer } from "./token.ts";

/** Answers a request, or gives undefined when the path is not OAuth's. */
export type Routes = (request: Request, path: string) => Promise<Response | undefined>;

type Endpoint = (request: Request) => Response | Promise<Response>;

const MAX_BODY_BYTES = 16 * 1024;
/** These requests carry no key in a header, so they share the limits of one caller. No key has a space in it. */
const ANONYMOUS = "signing in";
/** No cookie is involved, so a page from anywhere gains nothing that a script elsewhere lacks. */
const OPEN_TO_PAGES = {
  "access-control-allow-origin": "*",
  "access-control-allow-headers": "*, authorization",
  "access-control-expose-headers": "retry-after",
};

function failure(error: unknown, isForPerson: boolean): Response {
  if (!(error instanceof OAuthError || error instanceof HttpError)) throw error;
  const { status } = error;
  const headers = error instanceof HttpError ? error.headers : {};
  const otherCode = "retry-after" in headers ? "temporarily_unavailable" : "invalid_request";
  const body = { error: error instanceof OAuthError ? error.code : otherCode, error_description: error.message };
  return withHeaders(isForPerson ? errorPage(status, error.message) : Response.json(body, { status }), headers);
}

function withHeaders(response: Response, headers: Record<string, string>): Response {
  for (const [name, value] of Object.entries(headers)) response.headers.set(name, value);
  return response;
}

/** The discovery documents and the three endpoints. They stand where clients look when they have no metadata. */
export function createRoutes(authority: Authority, capacity: Capacity): Routes {
  const { publicUrl } = authority.settings;
  const authorizer = new Authorizer(authority);
  const issuer = new TokenIssuer(authority);

  async function bodyOf(request: Request): Promise<string> {
    // Among the new keys, a flood of guesses would leave these no room. Outside them they keep nobody out, since the
    // ticket lasts only for the upload, and an upload gives way to any call.
    capacity.note(ANONYMOUS, true);
    const ticket = capacity.admit(ANONYMOUS);
    try {
      return await readText(request, ticket, { maxBytes: MAX_BODY_BYTES, ms: capacity.limits.bodyMs });
    } finally {
      ticket.release();
    }
  }

  async function consent(request: Request): Promise<Response> {
    if ((request.headers.get("origin") ?? publicUrl) !== publicUrl) {
      throw new HttpError(403, `The form was not sent from ${publicUrl}, which is this server's POSTERN_PUBLIC_URL.`);
    }
    return authorizer.answer(new URL(request.url).searchParams, new URLSearchParams(await bodyOf(request)));
  }

  const endpoints = new Map<string, Record<string, Endpoint>>([
    ["/register", { POST: async (request) => register(authority, await bodyOf(request)) }],
    ["/authorize", { GET: ({ url }) => authorizer.answer(new URL(url).searchParams), POST: consent }],
    ["/token", { POST: async (request) => issuer.answer(new URLSearchParams(await bodyOf(request))) }],
  ]);
  for (const [path, document] of documentsOf(publicUrl)) endpoints.set(path, { GET: () => Response.json(document) });

  async function answer(request: Request, methods: Record<string, Endpoint>): Promise<Response> {
    const method = request.method === "HEAD" ? "GET" : request.method;
    const allow = Object.keys(methods).join(", ");
    if (method === "OPTIONS") return new Response(null, { status: 204, headers: { allow } });
    if (!Object.hasOwn(methods, method)) throw new HttpError(405, `Use ${allow}.`, { allow });
    return await methods[method]!(request);
  }

  return async (request, path) => {
    const methods = endpoints.get(path);
    if (!methods) return undefined;
    const isForPerson = path === "/authorize";
    const response = await answer(request, methods).catch((error) => failure(error, isForPerson));
    return withHeaders(response, { "cache-control": "no-store", ...isForPerson ? {} : OPEN_TO_PAGES });
  };
}
