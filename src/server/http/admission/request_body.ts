import { exactSize, readCapped, SMALL_BODY_BYTES, takeText } from "../../../support/capped_body.ts";
import { setDeadline } from "../../../support/deadline.ts";
import type { Ticket } from "./ticket.ts";
import { BYTES_PER_VALUE, countValues, MAX_JSON_VALUES } from "../../../support/json_size.ts";
import { HttpError, PARSE_ERROR } from "../http_error.ts";

/** How large and how slow a body may be. */
export interface BodyLimits {
  maxBytes: number;
  ms: number;
}

function tooLarge(maxBytes: number): HttpError {
  const limit = maxBytes >= 2 ** 20 ? `${maxBytes / 2 ** 20} MB` : `${maxBytes / 2 ** 10} kB`;
  return new HttpError(413, `The request body is over ${limit}.`);
}

function tooSlow(ms: number): HttpError {
  return new HttpError(408, `The request body did not arrive within ${ms / 1000} s.`);
}

/** A request's body, counted against its ticket as it arrives. Throws an `HttpError` when it is too large or too slow. */
export async function readText(request: Request, ticket: Ticket, { maxBytes, ms }: BodyLimits): Promise<string> {
  const size = exactSize(request);
  const declared = size ?? 0;
  if (declared > maxBytes) throw tooLarge(maxBytes);
  ticket.requireRoom("requestBytes", declared);

  let stoppedBy: HttpError | undefined;
  let interrupt: ((refusal: HttpError) => void) | undefined;
  const stop = (refusal: HttpError): void => {
    stoppedBy = refusal;
    interrupt?.(refusal);
  };
  // One race against a long-lived promise for each chunk would keep every chunk alive until the end.
  const wait = <T>(read: Promise<T>, sizeSoFar: number): Promise<T> =>
    new Promise((resolve, reject) => {
      interrupt = reject;
      read.then(resolve, reject);
      if (stoppedBy) throw stoppedBy;
      ticket.hold("requestBytes", sizeSoFar);
    });
  const clearDeadline = setDeadline(ms, () => stop(tooSlow(ms)));
  ticket.beginUpload(stop);
  try {
    const bytes = await readCapped(request, maxBytes, wait, size);
    if (stoppedBy) throw stoppedBy;
    if (!bytes) throw tooLarge(maxBytes);
    return takeText(bytes);
  } catch (error) {
    throw error instanceof HttpError ? error : new HttpError(400, "The request body broke off.", {}, PARSE_ERROR);
  } finally {
    clearDeadline();
    ticket.endUpload();
  }
}

/** A JSON-RPC body, read here and once: the SDK would keep a second copy of it. Throws an `HttpError`. */
export async function readJson(request: Request, ticket: Ticket, limits: BodyLimits): Promise<unknown> {
  const text = await readText(request, ticket, limits);
  // A body this short stays within what is not counted, however many values it has.
  const values = text.length * BYTES_PER_VALUE <= SMALL_BODY_BYTES ? 0 : countValues(text);
  if (values > MAX_JSON_VALUES) throw new HttpError(413, `The request body holds over ${MAX_JSON_VALUES} values.`);
  ticket.hold("requestBytes", Math.max(text.length, values * BYTES_PER_VALUE));
  try {
    return JSON.parse(text);
  } catch {
    throw new HttpError(400, "The request body is not JSON.", {}, PARSE_ERROR);
  }
}
