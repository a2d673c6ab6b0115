import type { z } from "zod";
import { invalid, quote } from "../../support/errors.ts";
import type { Schema } from "../../tools/define_tool.ts";
import { type JsonSchema, jsonSchemaOf } from "./json_schema.ts";
import { hasTooManyValues } from "../../support/json_size.ts";

const MAX_PROBLEMS = 5;

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function unpackJson(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value) || hasTooManyValues(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** Models fill optional fields with null, or with "" where the field could not be empty. */
function meansAbsent(value: unknown, field: JsonSchema): boolean {
  const canBeEmpty = field.type === "string" && !field.minLength && !field.enum;
  return value === null || (value === "" && !canBeEmpty);
}

function loosenObject(object: Record<string, unknown>, schema: JsonSchema): Record<string, unknown> {
  const { properties = {}, required = [], additionalProperties: others } = schema;
  const loosened = { ...object };
  for (const [name, value] of Object.entries(object)) {
    const field = Object.hasOwn(properties, name) ? properties[name] : undefined;
    const fitting = field ?? others;
    if (field && meansAbsent(value, field) && !required.includes(name)) delete loosened[name];
    else if (typeof fitting === "object") loosened[name] = loosen(value, fitting);
  }
  return loosened;
}

/** Rewrites a value to the type that its schema asks for, where the meaning is plain. */
function loosen(value: unknown, schema: JsonSchema): unknown {
  if (schema.type === "object") {
    const object = unpackJson(value);
    return isObject(object) ? loosenObject(object, schema) : value;
  }
  if (schema.type === "array" && value !== null) {
    const list = [unpackJson(value)].flat();
    // One item too many is enough to be refused.
    return list.slice(0, (schema.maxItems ?? Infinity) + 1).map((item) => loosen(item, schema.items ?? {}));
  }
  if (schema.type === "string" && typeof value === "number") return String(value);
  if (typeof value !== "string" || (schema.type === "string" && !schema.enum)) return value;
  const word = value.trim().toLowerCase();
  if (schema.type === "boolean" && (word === "true" || word === "false")) return word === "true";
  if ((schema.type === "integer" || schema.type === "number") && /^-?\d+(?:\.\d+)?$/.test(word)) return Number(word);
  return schema.enum?.find((choice) => String(choice).toLowerCase() === word) ?? value;
}

function describe(issue: z.core.$ZodIssue): string {
  const path = issue.path.map((step) => String(step).slice(0, 60));
  if (issue.code === "unrecognized_keys") {
    return `Unknown field ${
      issue.keys.slice(0, MAX_PROBLEMS).map((key) => quote([...path, key].join("."))).join(", ")
    }`;
  }
  if (issue.code === "invalid_type" && issue.message.endsWith("undefined")) return `${path.join(".")} is required`;
  return `${path.join(".") || "arguments"}: ${(issue.code === "invalid_key" ? issue.issues[0]! : issue).message}`;
}

/** Names the fields of the object at `path`, or else of the whole input. */
function fieldsAt(path: PropertyKey[], schema: JsonSchema): string {
  const inner = path.reduce<JsonSchema | undefined>(
    (outer, step) => typeof step === "number" ? outer?.items : outer?.properties?.[String(step)],
    schema,
  );
  const owner = inner?.properties && path.length > 0 ? ` of ${path.join(".")}` : "";
  return `The fields${owner} are: ${Object.keys(inner?.properties ?? schema.properties ?? {}).join(", ")}.`;
}

/** A call's arguments as the tool wants them, or a `validation_error` that names each bad field. */
export function parseArguments(given: unknown, input: Schema): unknown {
  const schema = jsonSchemaOf(input);
  const parsed = (input as z.ZodType).safeParse(loosen(given ?? {}, schema));
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const problems = issues.slice(0, MAX_PROBLEMS).map(describe);
  const misnamed = issues.find(({ code }) => code === "unrecognized_keys")?.path ?? [];
  throw invalid(problems.join("; ") + ".", `Correct the input and call again. ${fieldsAt(misnamed, schema)}`);
}
