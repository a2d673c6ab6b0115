import type { Caller, Fetch, Provider } from "../../../backend/provider.ts";
import { hasCode, ToolError, unless } from "../../../support/errors.ts";
import { authenticate } from "../../mcp/callers.ts";
import type { Narrowing } from "../../mcp/catalogue.ts";
import type { Capacity } from "../admission/capacity.ts";
import { Meter } from "../admission/meter.ts";
import type { Ticket } from "../admission/ticket.ts";
import { HttpError } from "../http_error.ts";
import { NARROWING, SCOPES } from "./access.ts";
import { RESOURCE_METADATA_PATH } from "./metadata.ts";
import type { Authority, Verdict } from "./protocol.ts";
import { createRoutes, type Routes } from "./routes.ts";
import { Sealer } from "./seal.ts";
import { SignIns } from "./sign_ins.ts";

/** Whoever sent a key or a token. */
export interface Bearer {
  caller: Caller;
  /** What a sign-in narrows the tools to. */
  granted?: Narrowing;
}

/** MCP authorization, with no storage: all that must be remembered is sealed into what the client holds. */
export interface OAuth {
  fetch: Routes;
  /** Who an access token stands for, or undefined when it is none, its sign-in has ended or its key has gone. */
  identify(token: string): Promise<Bearer | undefined>;
  /** The `WWW-Authenticate` header of a 401. */
  challenge(hadToken: boolean): string;
}

type Parts = Omit<Authority, "sealer" | "signIns" | "check"> & { capacity: Capacity; fetch?: Fetch };

/** Claude gives an endpoint ten seconds. */
const CHECK_MS = 7000;

/** Throws unless the mail service takes the caller's key. A 403 shows a valid key whose scope leaves domains out. */
async function requireAccepted(provider: Provider, caller: Caller, signal: AbortSignal, fetch: Fetch): Promise<void> {
  // On an own mailbox the token is Postern's own, so the mail server has no say in it.
  if (!provider.capabilities.has("domains")) return;
  const { domains } = await provider.open(caller, { signal, warn() {}, progress() {} }, fetch);
  await unless(domains!.list({ page: 1, limit: 1 }), "forbidden");
}

/** Makes the authorization server, and the check of its tokens. */
export function createOAuth({ capacity, fetch, ...parts }: Parts): OAuth {
  const { settings, config, provider, logger } = parts;
  const sealer = new Sealer(settings);
  const signIns = new SignIns();

  async function check(credential: string): Promise<Verdict> {
    const caller = authenticate(config, credential);
    if (!caller) return "rejected";
    let ticket: Ticket | undefined;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), CHECK_MS);
    try {
      ticket = capacity.admit(caller.id);
      await requireAccepted(provider, caller, deadline.signal, new Meter(ticket, capacity).fetch(fetch));
      capacity.note(caller.id, true);
      return "accepted";
    } catch (error) {
      // No room is like an outage: the person keeps the form, and a refresh goes through.
      if (error instanceof HttpError) return "unknown";
      if (!(error instanceof ToolError) && !deadline.signal.aborted) throw error;
      if (hasCode(error, "unauthorized")) return "rejected";
      logger.warn("key could not be checked", { error: error instanceof ToolError ? error.details.code : "timeout" });
      return "unknown";
    } finally {
      clearTimeout(timer);
      ticket?.release();
    }
  }

  return {
    fetch: createRoutes({ ...parts, sealer, signIns, check }, capacity),
    async identify(token): Promise<Bearer | undefined> {
      const grant = await sealer.open("access", token);
      if (grant?.id && signIns.hasEnded(grant.id)) return undefined;
      const caller = grant && authenticate(config, grant.credential);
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
