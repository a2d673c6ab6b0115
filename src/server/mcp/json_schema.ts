import { z } from "zod";
import type { Schema } from "../../tools/define_tool.ts";

/** The keywords of JSON Schema that Postern reads or publishes. */
export interface JsonSchema {
  type?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema | boolean;
  items?: JsonSchema;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  minItems?: number;
  maxItems?: number;
}

const COPIED = ["description", "default", "enum", "minimum", "maximum", "minItems", "maxItems"] as const;

const converted = new WeakMap<Schema, JsonSchema>();

/** All that a schema says, worked out once. */
export function jsonSchemaOf(schema: Schema): JsonSchema {
  if (!converted.has(schema)) {
    converted.set(schema, z.toJSONSchema(schema as z.ZodType, { io: "input", unrepresentable: "any" }) as JsonSchema);
  }
  return converted.get(schema)!;
}

/** Zod gives every integer these bounds, which tell a model nothing. */
function isStated(value: unknown): boolean {
  return value !== undefined && value !== Number.MAX_SAFE_INTEGER && value !== Number.MIN_SAFE_INTEGER;
}

/**
 * Keeps the keywords that every model provider accepts and that are worth their tokens. What is dropped, such as a
 * union, a pattern or a length, is still checked at run time.
 */
function portable(source: JsonSchema, isOpen: boolean): JsonSchema {
  const { type, properties, required, additionalProperties: others, items } = source;
  const schema: JsonSchema = typeof type === "string" ? { type } : {};
  for (const keyword of COPIED) if (isStated(source[keyword])) Object.assign(schema, { [keyword]: source[keyword] });
  if ("const" in source) schema.enum = [source.const];
  if (items) schema.items = portable(items, isOpen);
  if (properties) {
    const fields = Object.entries(properties).map(([name, field]) => [name, portable(field, isOpen)]);
    schema.properties = Object.fromEntries(fields);
  }
  if (isOpen) return schema;
  if (required?.length) schema.required = required;
  if (others === false) schema.additionalProperties = false;
  // Values of several types cannot be said portably, and an empty schema trips some clients.
  else if (typeof others === "object") {
    schema.additionalProperties = typeof others.type !== "string" || portable(others, false);
  }
  return schema;
}

/** A tool's input schema, as published. */
export function inputSchemaOf(input: Schema): JsonSchema {
  return portable(jsonSchemaOf(input), false);
}

/** A tool's output schema, as published. It is open, since a client that rejects a result would hide a sent mail. */
export function outputSchemaOf(output: Schema): JsonSchema {
  const schema = portable(jsonSchemaOf(output), true);
  return { ...schema, properties: { ...schema.properties, warnings: { type: "array", items: { type: "string" } } } };
}
