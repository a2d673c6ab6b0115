import type { Contact } from "../../backend/contacts.ts";
import { unless } from "../../support/errors.ts";
import { allItems } from "./pages.ts";
import type { Requester } from "./request.ts";

type Properties = Contact["properties"];

const NUMERIC = /^-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,3})?$/i;

/** Gives each value the type of its property's definition: Reloop reads numbers out as strings, yet refuses those. */
export async function withDefinedTypes(request: Requester, properties: Properties): Promise<Properties> {
  const entries = Object.entries(properties ?? {});
  if (!entries.some(([, value]) => NUMERIC.test(String(value)))) return properties;

  const listing = Array.fromAsync(allItems(request, "/api/contacts/v1/properties/list", "properties"));
  const definitions = await unless(listing, "not_found", "forbidden") ?? [];
  const types = new Map(definitions.map((definition) => [definition.propertyName, definition.propertyType]));
  return Object.fromEntries(entries.map(([key, value]) => {
    if (types.get(key) === "string") return [key, String(value)];
    return [key, types.get(key) === "number" && NUMERIC.test(String(value)) ? Number(value) : value];
  }));
}
