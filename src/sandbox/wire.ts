import { z } from "zod";
import type { Organization } from "./organization.ts";
import type { Row } from "./rows.ts";

/** A fault inside Reloop, for the length of one request. */
export type Trouble =
  /** The cache is down, and with it the block on duplicates and every key but the mail service's. */
  | "cache_down"
  /** The mail server takes the mail, and Reloop ends the send as failed all the same. */
  | "transmit_fails";

/** Which Reloop to stand in for. */
export interface Behaviour {
  /** `older` lacks idempotency keys, `hasMore`, uniform errors and a few routes. */
  flavour: "older" | "newer";
  /** Plan caps. None by default. */
  caps?: { domains?: number; mailboxes?: number; sends?: number; attachmentBytes?: number };
  /** Requests a minute to any one route. Unlimited by default. */
  rateLimit?: number;
  /** Domains and mailbox addresses that another organization holds. */
  heldElsewhere?: string[];
}

/** One request, as a route sees it. */
export interface Exchange extends Behaviour {
  org: Organization;
  isNewer: boolean;
  params: string[];
  query: Record<string, string>;
  body: unknown;
  idempotencyKey?: string;
  trouble?: Trouble;
}

/** A method and path with `*` for an id, and what answers it: JSON, or a whole response. */
export type Routes = Record<string, (exchange: Exchange) => unknown>;

/** An error reply, before it is put in the shape of its service and flavour. */
export class ErrorReply extends Error {
  constructor(readonly status: number, message: string, readonly extra: Record<string, unknown> = {}) {
    super(message);
  }
}

/** Stops a route with an error reply. */
export function refuse(status: number, message: string, extra?: Record<string, unknown>): never {
  throw new ErrorReply(status, message, extra);
}

/** Checks a body or query. Unknown fields are dropped without a word, as Reloop does. */
export function valid<S extends z.ZodType>(schema: S, value: unknown): z.output<S> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const errors = parsed.error.issues.map(({ path, message }) => ({ path: `/${path.join("/")}`, message }));
  refuse(422, "Invalid request", { errors });
}

const CODES: Record<number, string> = {
  400: "bad_request",
  401: "unauthorized",
  402: "payment_required",
  403: "forbidden",
  404: "not_found",
  409: "conflict",
  413: "payload_too_large",
  422: "validation_error",
  429: "rate_limited",
  500: "internal_error",
};

/** Puts a refusal in one of Reloop's five error shapes. */
export function errorResponse(refusal: ErrorReply, path: string, isNewer: boolean, submitted: unknown): Response {
  const { status, message, extra } = refusal;
  const headers: HeadersInit = extra.retryAfter ? { "retry-after": `${extra.retryAfter}, ${extra.retryAfter}` } : {};
  const echo = { type: "validation", on: "body", found: submitted };
  const json = (body: unknown): Response => Response.json(body, { status, headers });
  if (path.startsWith("/api/contacts/") && !extra.code) {
    if (status === 422) return json(echo);
    if (status !== 401 && status !== 429) return new Response(message, { status });
  }
  if (isNewer) return json({ code: CODES[status], message, link: "https://reloop.sh/docs/api/errors", ...extra });
  return json(status === 422 ? { message: JSON.stringify(echo) } : { message, ...extra });
}

/** The row with this id, or a 404. */
export function byId<T extends Row>(rows: T[], id: string | undefined, noun: string): T {
  return rows.find((row) => row.id === id) ?? refuse(404, `${noun} not found`);
}

/** Whether a field holds `search` the way SQL's ILIKE finds it, with `%` and `_` as wildcards. */
export function like(field: string | undefined | null, search: string): boolean {
  const text = (field ?? "").toLowerCase();
  let from = 0;
  return search.toLowerCase().split("%").every((part) => {
    const pattern = new RegExp(part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("_", "."), "gs");
    pattern.lastIndex = from;
    const isFound = pattern.test(text);
    from = pattern.lastIndex;
    return isFound;
  });
}

const paging = z.object({
  page: z.coerce.number().int().min(1).default(1),
  limit: z.coerce.number().int().min(1).max(100).optional(),
});

/** One page of rows, newest first, in Reloop's envelope. */
export function paged<T>(
  { query, isNewer }: Exchange,
  name: string,
  rows: T[],
  usualLimit: number,
  show: (row: T) => unknown = (row) => row,
): Record<string, unknown> {
  const { page, limit = usualLimit } = valid(paging, query);
  const items = rows.toReversed().slice((page - 1) * limit, page * limit).map(show);
  const more = isNewer ? { hasMore: page * limit < rows.length, nextCursor: null } : {};
  return { [name]: items, total: rows.length, page, limit, ...more };
}
