import type { CallToolResult, ImageContent } from "@modelcontextprotocol/server";
import { redactKeys, redactSecrets } from "../../support/redaction.ts";
import type { ErrorDetails } from "../../support/errors.ts";

/** The same data twice, since some clients show a model only the text and others only the structure. */
export function success(
  data: object,
  warnings: ReadonlySet<string>,
  secrets: readonly string[],
  images: ImageContent[],
): CallToolResult {
  const whole = warnings.size > 0 ? { ...data, warnings: [...warnings] } : data;
  const json = JSON.stringify(whole);
  const text = redactSecrets(json, secrets);
  // Parsing is needed only to carry a redaction over, or to make plain data of a custom tool's class instance.
  const structuredContent = text === json && whole.constructor === Object ? whole : JSON.parse(text);
  return { content: [{ type: "text", text }, ...images], structuredContent };
}

/** A failed call. */
export function failure(details: ErrorDetails, secrets: readonly string[]): CallToolResult {
  const { code, message, why, fix, status, retryable = false, retryAfterSeconds } = details;
  const error = { code, message, why, fix, status, retryable, retryAfterSeconds };
  const text = redactKeys(redactSecrets(JSON.stringify({ error }), secrets));
  return { isError: true, content: [{ type: "text", text }] };
}
