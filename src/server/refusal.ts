const REFUSED = -32000;

/** JSON-RPC's code for a body that is not JSON. */
export const PARSE_ERROR = -32700;

/** A request that is not served, thrown from wherever that becomes clear. */
export class Refusal extends Error {
  override name = "Refusal";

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
