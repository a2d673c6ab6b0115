import { z } from "zod";

/** The part of JSON Schema that every model provider accepts. */
export interface JsonSchema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema | boolean;
  items?: JsonSchema;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
}

const COPIED = [
  "description",
  "default",
  "enum",
  "minimum",
  "maximum",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
];

/** Keeps only portable keywords. What is dropped, such as a union or a pattern, is still checked at run time. */
function portable(source: Record<string, unknown>, isOpen: boolean): JsonSchema {
  const convert = (child: unknown): JsonSchema => portable(child as Record<string, unknown>, isOpen);
  const { type, properties, required, additionalProperties: others, items } = source;
  const schema: JsonSchema = typeof type === "string" ? { type } : {};
  const isStated = (value: unknown): boolean =>
    value !== undefined && Math.abs(Number(value)) !== Number.MAX_SAFE_INTEGER;
  for (const keyword of COPIED) if (isStated(source[keyword])) Object.assign(schema, { [keyword]: source[keyword] });
  if ("const" in source) schema.enum = [source.const];
  if (items) schema.items = convert(items);
  if (properties) {
    schema.properties = Object.fromEntries(Object.entries(properties).map(([name, child]) => [name, convert(child)]));
  }
  if (Array.isArray(required) && required.length > 0) schema.required = required;
  if (others !== undefined && !isOpen) {
    schema.additionalProperties = typeof others === "boolean" ? others : convert(others);
  }
  return schema;
}

/** A tool's input schema, as published. */
export function inputSchemaOf(input: z.ZodType): JsonSchema {
  return portable(z.toJSONSchema(input, { io: "input", unrepresentable: "any" }), false);
}

/** A tool's output schema, as published: open, so that a later field breaks no client. */
export function outputSchemaOf(output: z.ZodType): JsonSchema {
  const schema = portable(z.toJSONSchema(output, { io: "input", unrepresentable: "any" }), true);
  return { ...schema, properties: { ...schema.properties, warnings: { type: "array", items: { type: "string" } } } };
}
