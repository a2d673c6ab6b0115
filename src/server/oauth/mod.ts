import type { Caller } from "../../backend/provider.ts";
import { hasCode, ToolError } from "../../support/errors.ts";
import type { Capacity } from "../capacity.ts";
import type { Narrowing } from "../catalogue.ts";
import { Meter } from "../meter.ts";
import { NARROWING, SCOPES } from "./access.ts";
import { RESOURCE_METADATA_PATH } from "./metadata.ts";
import type { Authority, Verdict } from "./protocol.ts";
import { createRoutes, type Routes } from "./routes.ts";
import { Sealer } from "./seal.ts";

/** Whoever sent a key or a token. */
export interface Bearer {
  caller: Caller;
  /** What a sign-in narrows the tools to. */
  granted?: Narrowing;
}

/** MCP authorization, with no storage: all that must be remembered is sealed into what the client holds. */
export interface OAuth {
  fetch: Routes;
  /** Who an access token stands for, or undefined when it is none or its key has gone. */
  identify(token: string): Promise<Bearer | undefined>;
  /** The `WWW-Authenticate` header of a 401. */
  challenge(hadToken: boolean): string;
}

type Parts = Omit<Authority, "sealer" | "check"> & { capacity: Capacity };

/** Claude gives an endpoint ten seconds. */
const CHECK_MS = 7000;

/** Makes the authorization server, and the check of its tokens. */
export function createOAuth({ capacity, ...parts }: Parts): OAuth {
  const { settings, provider, logger } = parts;
  const sealer = new Sealer(settings);

  async function check(credential: string): Promise<Verdict> {
    const caller = provider.authenticate(credential);
    if (!caller) return "rejected";
    const ticket = capacity.admit(caller.id);
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), CHECK_MS);
    try {
      await provider.verify(caller, { signal: deadline.signal, meterReply: new Meter(ticket, capacity).reply });
      capacity.note(caller.id, true);
      return "accepted";
    } catch (error) {
      if (!(error instanceof ToolError) && !deadline.signal.aborted) throw error;
      if (hasCode(error, "unauthorized")) return "rejected";
      logger.warn("key could not be checked", { error: error instanceof ToolError ? error.details.code : "timeout" });
      return "unknown";
    } finally {
      clearTimeout(timer);
      ticket.release();
    }
  }

  return {
    fetch: createRoutes({ ...parts, sealer, check }, capacity),
    async identify(token): Promise<Bearer | undefined> {
      const grant = await sealer.open("access", token);
      const caller = grant && provider.authenticate(grant.credential);
      if (!caller) return undefined;
      // Only a 401 from here makes a client sign in again. One route's refusal does not prove that the key has gone.
      if (!capacity.isAccepted(caller.id) && await check(grant.credential) === "rejected") {
        return undefined;
      }
      return { caller: { ...caller, secrets: [...caller.secrets, token] }, granted: NARROWING[grant.access] };
    },
    challenge(hadToken): string {
      const error = hadToken ? 'error="invalid_token", ' : "";
      const metadata = settings.publicUrl + RESOURCE_METADATA_PATH;
      return `Bearer ${error}resource_metadata="${metadata}", scope="${SCOPES.join(" ")}"`;
    },
  };
}
