import { RecentMap } from "../support/recent_map.ts";
import { BOUNCING_ADDRESS } from "./deliver.ts";
import type { Organization } from "./organization.ts";
import { contactRoutes } from "./routes/contacts.ts";
import { domainRoutes, retryVerifications } from "./routes/domains.ts";
import { draftRoutes } from "./routes/drafts.ts";
import { logRoutes } from "./routes/logs.ts";
import { mailboxRoutes } from "./routes/mailboxes.ts";
import { messageRoutes } from "./routes/messages.ts";
import { sendDueMail, sendingRoutes } from "./routes/sending.ts";
import { readUpload, uploadRoutes } from "./routes/uploads.ts";
import type { Incoming } from "./rows.ts";
import { seededOrganization } from "./seed.ts";
import { type Behaviour, ErrorReply, errorResponse, type Exchange, refuse, type Routes, type Trouble } from "./wire.ts";

/** How the sandbox starts and behaves. */
export interface SandboxOptions extends Partial<Behaviour> {
  /** The mail in `inbox@sandbox.test`, in place of the samples. */
  mail?: Incoming[];
  /** Chooses the fault, if any, that a request meets inside Reloop. */
  troubleFor?(request: Request): Trouble | undefined;
}

/** An in-memory stand-in for Reloop. */
export interface Sandbox {
  /** Answers a request to Reloop's API. */
  fetch(request: Request): Promise<Response>;
  /** Each API key has an organization of its own, made on first use. */
  organizationOf(apiKey: string): Organization;
}

/** What the model is told, so that it never takes the sandbox for the real thing. */
export const SANDBOX_NOTICE =
  "This is a sandbox: nothing real is sent, and no real DNS is checked. Only mail to its own mailboxes arrives, " +
  `and mail to ${BOUNCING_ADDRESS} bounces.`;

const MAX_ORGANIZATIONS = 1000;

const ROUTES = Object.entries({
  ...contactRoutes,
  ...domainRoutes,
  ...mailboxRoutes,
  ...sendingRoutes,
  ...draftRoutes,
  ...uploadRoutes,
  // Before the message routes, which would take "sent" for an id.
  ...logRoutes,
  ...messageRoutes,
})
  .map(([name, answer]) => ({ name, answer, pattern: new RegExp(`^${name.replaceAll("*", "([^/]+)")}$`) }));

function countRequest({ org: { usage }, rateLimit = Infinity }: Exchange, route: string): void {
  const now = Date.now() / 60_000;
  if (now - usage.minute >= 1) Object.assign(usage, { minute: now, counts: new Map() });
  usage.counts.set(route, (usage.counts.get(route) ?? 0) + 1);
  const retryAfter = Math.ceil((usage.minute + 1 - now) * 60);
  if (usage.counts.get(route)! > rateLimit) refuse(429, "Too many requests", { retryAfter });
}

/** Every service but the mail service keeps a success under its key, and compares the request. */
function answerOnce(exchange: Exchange, target: string, answer: Routes[string]): unknown {
  const { org, idempotencyKey: key, body, trouble } = exchange;
  const isCovered = /^POST \/api\/(?!mail\/|upload\/)/.test(target) && trouble !== "cache_down";
  if (!key || !isCovered) return answer(exchange);
  if (key.length > 255) refuse(400, "Invalid Idempotency-Key", { code: "invalid_idempotency_key" });
  const request = target + JSON.stringify(body);
  const earlier = org.repliesByKey.get(key);
  if (earlier?.request === request) return Response.json(earlier.reply, { headers: { "idempotent-replayed": "true" } });
  if (earlier) refuse(422, "Idempotency key reused", { code: "idempotency_key_reused" });
  const reply = answer(exchange);
  org.repliesByKey.set(key, { request, reply });
  return reply;
}

async function readBody(request: Request): Promise<unknown> {
  try {
    if (request.headers.get("content-type")?.startsWith("multipart/")) return await readUpload(request);
    const source = await request.text();
    return source ? JSON.parse(source) : undefined;
  } catch {
    refuse(400, "Malformed request body");
  }
}

/** Makes a stand-in for the routes that Postern uses, quirks included. It accepts any key, and reserved test domains. */
export function createSandbox({ mail, flavour = "newer", troubleFor, ...behaviour }: SandboxOptions = {}): Sandbox {
  const isNewer = flavour === "newer";
  const organizations = new RecentMap<Organization>(MAX_ORGANIZATIONS);

  function organizationOf(apiKey: string): Organization {
    const org = organizations.get(apiKey) ?? seededOrganization(mail);
    organizations.set(apiKey, org);
    return org;
  }

  function respond(request: Request, url: URL, body: unknown): Response {
    const { method, headers } = request;
    if (!headers.get("user-agent")) refuse(400, "User-Agent header is required");
    const target = `${method} ${url.pathname}`;
    const route = ROUTES.find(({ pattern }) => pattern.test(target)) ??
      refuse(404, isNewer ? "Not found" : "NOT_FOUND");
    const org = organizationOf(headers.get("x-api-key") ?? refuse(401, "Authentication required"));
    const params = route.pattern.exec(target)!.slice(1).map(decodeURIComponent);
    const idempotencyKey = isNewer ? headers.get("idempotency-key") ?? undefined : undefined;
    const query = Object.fromEntries(url.searchParams);
    const trouble = troubleFor?.(request);
    const exchange = { ...behaviour, flavour, isNewer, org, params, query, body, idempotencyKey, trouble };
    countRequest(exchange, route.name);
    retryVerifications(org);
    sendDueMail(org);
    const reply = answerOnce(exchange, target, route.answer);
    return reply instanceof Response ? reply : Response.json(reply);
  }

  return {
    organizationOf,
    async fetch(request: Request): Promise<Response> {
      const url = new URL(request.url);
      let body: unknown;
      try {
        body = await readBody(request);
        return respond(request, url, body);
      } catch (error) {
        if (!(error instanceof ErrorReply)) throw error;
        return errorResponse(error, url.pathname, isNewer, body);
      }
    },
  };
}
