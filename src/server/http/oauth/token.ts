import { createHash } from "node:crypto";
import { type Access, upTo, widestIn } from "./access.ts";
import { type Authority, OAuthError, optional, required, requireOwnResource } from "./protocol.ts";
import { type Client, type Grant, nowInSeconds } from "./seal.ts";

const ACCESS_SECONDS = 3600;
const VERIFIER = /^[\w.~-]{43,128}$/;

function invalidGrant(description: string): OAuthError {
  return new OAuthError("invalid_grant", `${description} Sign in again.`);
}

/** Some clients repeat their first scope at each refresh, though the person chose less. They get what was chosen. */
function accessAtRefresh({ access, asked }: Grant, scope: string | undefined): Access {
  const wanted = widestIn(scope) ?? access;
  if (upTo(access).includes(wanted)) return wanted;
  if (wanted === asked) return access;
  throw new OAuthError("invalid_scope", "A refresh cannot widen the access that the person chose.");
}

/** The token endpoint. */
export class TokenIssuer {
  constructor(private readonly authority: Authority) {}

  /** Trades a code or a refresh token for new tokens. Throws an `OAuthError`. */
  async answer(form: URLSearchParams): Promise<Response> {
    const type = required(form, "grant_type");
    if (type !== "authorization_code" && type !== "refresh_token") {
      throw new OAuthError("unsupported_grant_type", "grant_type must be authorization_code or refresh_token.");
    }
    const client = await this.authority.sealer.open("client", required(form, "client_id"));
    // A 401 is what tells Claude to register again.
    if (!client) throw new OAuthError("invalid_client", "This client is not known here. Register again.", 401);
    requireOwnResource(form, this.authority.settings);
    return await (type === "refresh_token" ? this.#refresh(form, client) : this.#redeem(form, client));
  }

  async #redeem(form: URLSearchParams, client: Client): Promise<Response> {
    const code = await this.authority.sealer.open("code", required(form, "code"));
    if (code?.grant.client !== client.id) throw invalidGrant("The code has expired, or is not this client's.");
    const { grant, redirect, challenge } = code;
    if ((optional(form, "redirect_uri") ?? redirect) !== redirect) {
      throw invalidGrant("redirect_uri is not the one that the code was sent to.");
    }
    const verifier = required(form, "code_verifier");
    if (!VERIFIER.test(verifier) || createHash("sha256").update(verifier).digest("base64url") !== challenge) {
      throw invalidGrant("code_verifier does not match the challenge.");
    }
    // Only after the verifier: a code passes through the browser, and seeing it must not be enough to end a sign-in.
    if (this.authority.signIns.isCodeSpent(grant.id)) throw this.#endForReplay(grant, "code");
    return await this.#issue(grant, 0, grant.access);
  }

  async #refresh(form: URLSearchParams, client: Client): Promise<Response> {
    const token = await this.authority.sealer.open("refresh", required(form, "refresh_token"));
    if (token?.grant.client !== client.id) {
      throw invalidGrant("The refresh token has expired, or is not this client's.");
    }
    const { grant, turn } = token;
    // Judged on arrival, so that a slow check of the key cannot turn a retry into a replay.
    if (this.authority.signIns.isRefreshSpent(grant.id, turn)) throw this.#endForReplay(grant, "refresh token");
    const access = accessAtRefresh(grant, optional(form, "scope"));
    // A service that is down signs nobody out: it checks the key again on every call.
    if (await this.authority.check(grant.credential) === "rejected") throw invalidGrant("The key is no longer valid.");
    return await this.#issue(grant, turn + 1, access);
  }

  /** Two parties hold the same secret, and nothing tells which is the thief, so both lose the sign-in. */
  #endForReplay({ id }: Grant, replayed: "code" | "refresh token"): OAuthError {
    const { signIns, logger } = this.authority;
    if (!signIns.hasEnded(id)) logger.warn("sign-in ended", { replayed });
    signIns.end(id);
    return invalidGrant(`The ${replayed} has been used, so this sign-in has ended.`);
  }

  async #issue(grant: Grant, turn: number, access: Access): Promise<Response> {
    const { sealer, signIns, settings: { accessSeconds = ACCESS_SECONDS } } = this.authority;
    if (signIns.hasEnded(grant.id)) throw invalidGrant("This sign-in has ended, as a code or token was used twice.");
    signIns.noteIssued(grant, turn);
    const now = nowInSeconds();
    const expiresAt = Math.min(now + accessSeconds, grant.endsAt);
    return Response.json({
      access_token: await sealer.seal("access", { id: grant.id, credential: grant.credential, access }, expiresAt),
      token_type: "Bearer",
      expires_in: expiresAt - now,
      refresh_token: await sealer.seal("refresh", { grant, turn }, grant.endsAt),
      scope: upTo(access).join(" "),
    });
  }
}
