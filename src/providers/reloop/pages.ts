import { invalid } from "../../support/errors.ts";
import type { Requester } from "./request.ts";
import { envelope, objects, type Wire } from "./wire.ts";

const PAGE_SIZE = 100;
const MAX_PAGES = 50;

/** Every item of a paged list, fetched as the caller goes. */
export async function* allItems(
  request: Requester,
  path: string,
  name: string,
  filter: Record<string, string> = {},
): AsyncGenerator<Wire> {
  for (let page = 1; page <= MAX_PAGES; page++) {
    const query = { page, limit: PAGE_SIZE };
    const { items, pagination } = await request({
      path,
      query: { ...filter, ...query },
      read: (body) => envelope(body, name, query),
    });
    yield* objects(items);
    if (!pagination.hasMore || items.length === 0) return;
  }
  throw invalid(`There are over ${PAGE_SIZE * MAX_PAGES} ${name} to look through.`, "Use an id instead.");
}
