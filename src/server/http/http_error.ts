const REFUSED = -32000;

/** JSON-RPC's code for a body that is not JSON. */
export const PARSE_ERROR = -32700;

/** A request that is not served, thrown from wherever that becomes clear. */
export class HttpError extends Error {
  override name = "HttpError";

  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
    readonly code: number = REFUSED,
  ) {
    super(message);
  }

  /** The refusal as a JSON-RPC error. */
  toResponse(): Response {
    const { status, message, headers, code } = this;
    return Response.json({ jsonrpc: "2.0", error: { code, message }, id: null }, { status, headers });
  }
}

/** The response for an `HttpError`. Any other error is a bug, and is thrown again. */
export function answerError(error: unknown): Response {
  if (error instanceof HttpError) return error.toResponse();
  throw error;
}
