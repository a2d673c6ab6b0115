import { createHash } from "node:crypto";
import { GRANT_SECONDS } from "../../../config/settings.ts";
import { RecentMap } from "../../../support/recent_map.ts";
import { type Access, upTo, widestIn } from "./access.ts";
import { type Authority, OAuthError, optional, required, requireOwnResource } from "./protocol.ts";
import { type Client, type Grant, nowInSeconds } from "./seal.ts";

const ACCESS_SECONDS = 3600;
/** A client whose answer was lost, or that refreshes from two calls at once, sends the same token again. */
const RETRY_MS = 30_000;
const REMEMBERED_GRANTS = 50_000;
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
  /** The newest refresh token of each grant that this process has served. Other replicas know nothing of it. */
  readonly #newest = new RecentMap<{ turn: number; at: number }>(REMEMBERED_GRANTS, GRANT_SECONDS * 1000);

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
    if (this.#newest.get(grant.id)) throw invalidGrant("The code has been used.");
    return await this.#issue(grant, 0, grant.access);
  }

  async #refresh(form: URLSearchParams, client: Client): Promise<Response> {
    const token = await this.authority.sealer.open("refresh", required(form, "refresh_token"));
    if (token?.grant.client !== client.id) {
      throw invalidGrant("The refresh token has expired, or is not this client's.");
    }
    const { grant, turn } = token;
    const access = accessAtRefresh(grant, optional(form, "scope"));
    // A service that is down signs nobody out: it checks the key again on every call.
    if (await this.authority.check(grant.credential) === "rejected") throw invalidGrant("The key is no longer valid.");
    const newest = this.#newest.get(grant.id);
    const isRetry = newest?.turn === turn + 1 && Date.now() - newest.at < RETRY_MS;
    if (newest && turn < newest.turn && !isRetry) throw invalidGrant("The refresh token has been used.");
    return await this.#issue(grant, turn + 1, access);
  }

  async #issue(grant: Grant, turn: number, access: Access): Promise<Response> {
    if (this.#newest.get(grant.id)?.turn !== turn) this.#newest.set(grant.id, { turn, at: Date.now() });
    const { sealer, settings: { accessSeconds = ACCESS_SECONDS } } = this.authority;
    const now = nowInSeconds();
    const expiresAt = Math.min(now + accessSeconds, grant.endsAt);
    return Response.json({
      access_token: await sealer.seal("access", { credential: grant.credential, access }, expiresAt),
      token_type: "Bearer",
      expires_in: expiresAt - now,
      refresh_token: await sealer.seal("refresh", { grant, turn }, grant.endsAt),
      scope: upTo(access).join(" "),
    });
  }
}
