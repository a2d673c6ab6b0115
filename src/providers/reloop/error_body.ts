import { cutEnd } from "../../support/cut.ts";
import { count, isWire, objects, text, type Wire } from "./wire.ts";

/** What an error reply says, whichever of Reloop's shapes it has. */
export interface ErrorBody {
  /** The message whole, to tell errors apart by. It may echo the mail, so it is never shown. */
  verbatim?: string;
  detail?: string;
  why?: string;
  fix?: string;
  code?: string;
  retryAfter?: number;
}

const MAX_WORDS_LENGTH = 300;
const MAX_FIELD_ERRORS = 5;
/** Shorter content would match ordinary words of the message. */
const MIN_ECHO_LENGTH = 8;
/** Validators print the offending value after these. */
const START_OF_ECHO = /,? but (?:found|received|got)\b|[[{]\s*\\?"/;

function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

function describeField(error: Wire): string {
  const where = text(error.path) ?? text(error.field) ?? text(error.property);
  return [where, text(error.message)].filter(Boolean).join(": ");
}

function describeFields(body: Wire): string | undefined {
  return objects(body.errors).slice(0, MAX_FIELD_ERRORS).map(describeField).filter(Boolean).join("; ") || undefined;
}

function detailOf(body: Wire): string | undefined {
  // The framework's own report repeats the submitted body in `found` and `summary`, so neither is read.
  if (body.type === "validation") {
    const fields = describeFields(body) ?? describeField(body);
    return fields ? `Invalid request (${fields})` : "Invalid request";
  }
  const nested = isWire(body.error) ? body.error.message : body.error;
  const message = text(body.message) ?? text(body.detail) ?? text(body.title) ?? text(nested);
  if (message?.trimStart().startsWith("{")) {
    const inner = parseJson(message);
    return isWire(inner) ? detailOf(inner) : undefined;
  }
  const fields = describeFields(body);
  return message && fields ? `${message} (${fields})` : message ?? fields;
}

function withoutEcho(words: unknown, submitted: Wire = {}): string | undefined {
  let kept = text(words) ?? "";
  for (const content of [submitted.html, submitted.text, submitted.subject]) {
    if (typeof content === "string" && content.length >= MIN_ECHO_LENGTH) kept = kept.replaceAll(content, "…");
  }
  const [beforeEcho = ""] = kept.split(START_OF_ECHO, 1);
  return cutEnd(beforeEcho.replace(/[\s\p{Cc}]+/gu, " ").trim(), MAX_WORDS_LENGTH) || undefined;
}

/** Reads an error reply, leaving out any echo of the `submitted` body. */
export function readErrorBody(source: string, submitted?: Wire): ErrorBody {
  const body = parseJson(source);
  if (!isWire(body)) {
    const isPlainText = body === undefined && !/^\s*[<[{]/.test(source);
    const verbatim = text(isPlainText ? source : body);
    return { verbatim, detail: withoutEcho(verbatim, submitted) };
  }
  // Older installs repeat the framework's report in `why`.
  const why = text(body.why)?.trimStart().startsWith("{") ? undefined : body.why;
  const verbatim = detailOf(body);
  return {
    verbatim,
    detail: withoutEcho(verbatim, submitted),
    why: withoutEcho(why, submitted),
    fix: withoutEcho(body.fix, submitted),
    code: text(body.code),
    retryAfter: count(body.retryAfter),
  };
}
