import type { PageQuery, Pagination } from "../../backend/paging.ts";
import { invalid, quote, ToolError } from "../../support/errors.ts";

/** A JSON object from Reloop. Any field may be missing or of another type than documented. */
export type Wire = Record<string, unknown>;

/** Whether `value` is a JSON object. */
export function isWire(value: unknown): value is Wire {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** `value` if it is a string with something in it. */
export function text(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** `value` if it is a number, or digits, as database counts sometimes are. */
export function count(value: unknown): number | undefined {
  const number = typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : undefined;
}

/** The strings in a list, or a lone string. */
export function texts(value: unknown): string[] {
  return [value].flat().flatMap((entry) => text(entry) ?? []);
}

/** The objects in a list. */
export function objects(value: unknown): Wire[] {
  return Array.isArray(value) ? value.filter(isWire) : [];
}

/** `list`, unless it is empty. */
export function nonEmpty<T>(list: T[]): T[] | undefined {
  return list.length > 0 ? list : undefined;
}

/** How to mend an answer that does not look like Reloop's. */
export const CHECK_BASE_URL = "Check that RELOOP_BASE_URL is the origin of a Reloop instance.";

/** Stops reading a reply that lacks something essential. */
export function malformed(expected: string): never {
  throw new ToolError({ code: "malformed_response", message: `the reply is not ${expected}`, fix: CHECK_BASE_URL });
}

/** `value` as an object that has an id and the other named strings. */
export function entity<K extends string = never>(
  value: unknown,
  expected: string,
  ...required: K[]
): Wire & Record<K | "id", string> {
  if (!isWire(value) || !["id", ...required].every((name) => text(value[name]))) malformed(expected);
  return value as Wire & Record<K | "id", string>;
}

/** `value` as a list. */
export function list(value: unknown, expected: string): unknown[] {
  return Array.isArray(value) ? value : malformed(expected);
}

/** The items and paging of a list envelope. Older installs send no `hasMore`. */
export function envelope(body: unknown, name: string, query: PageQuery): { items: unknown[]; pagination: Pagination } {
  if (!isWire(body)) malformed(`a list of ${name}`);
  const items = list(body[name], `a list of ${name}`);
  const { page, limit } = query;
  const total = count(body.total);
  const mayHaveMore = total === undefined ? items.length >= limit : page * limit < total;
  const hasMore = typeof body.hasMore === "boolean" ? body.hasMore : mayHaveMore;
  return { items, pagination: { page, limit, total: total ?? (page - 1) * limit + items.length, hasMore } };
}

/** Builds a path in which each value stays one segment. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  const segments = values.map((value) => {
    // URL parsers resolve dot segments even when they are percent-encoded.
    if (/^\.{0,2}$/.test(value)) throw invalid(`${quote(value)} is not an id.`, "Use an id from an earlier result.");
    return encodeURIComponent(value.toWellFormed());
  });
  return parts.reduce((built, part, index) => built + segments[index - 1] + part);
}
