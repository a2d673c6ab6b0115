// Every exchange with the issuer of an account's tokens.
import { setTimeout as sleep } from "node:timers/promises";
import * as oauth from "oauth4webapi";
import type { Account } from "../../../config/account.ts";
import { withTwinNames } from "../../../config/twins.ts";
import type { Tokens } from "../../../store/logins.ts";
import { ToolError } from "../../../support/errors.ts";
import { post } from "../post.ts";
import { explainRefusal } from "./refusals.ts";

const USUAL_LIFETIME_SECONDS = 3600;
const RENEW_EARLY_SECONDS = 60;
/** RFC 8628's pause between polls, and what `slow_down` adds to it. */
const POLL_SECONDS = 5;
const SECRET_FIELDS = ["refresh_token", "code", "code_verifier", "device_code", "client_secret"];
const ENDING_ERRORS = ["invalid_grant", "interaction_required", "consent_required"];
const PASSING_ERRORS = ["temporarily_unavailable", "server_error"];

/** What each issuer must be told to give a refresh token. Microsoft goes by the scope alone. */
const FOR_REFRESH_TOKEN = {
  Microsoft: {},
  Google: { access_type: "offline", prompt: "consent" },
  other: { prompt: "consent" },
};

/** The issuer said no, with one of OAuth's error codes. */
class Refusal extends ToolError {
  constructor(readonly oauthCode: string, message: string, { address }: Account) {
    super({
      code: "unauthorized",
      message,
      fix: `Ask the user to mend that, and to run Postern's login for ${address}.`,
    });
  }
}

/** Only a new sign-in can help, so the same request must not be made again. */
export class SignInEnded extends Refusal {}

function unusable(account: Account, what: string): ToolError {
  const fix = "Try again shortly. If it goes on, tell the user to check POSTERN_TOKEN_URL.";
  const message = `${new URL(account.signIn!.tokenUrl).host} ${what}.`;
  return new ToolError({ code: "upstream_error", message, fix: withTwinNames(fix, account.number), retryable: true });
}

function fieldsOf(text: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

/** The library's `fetch`. It throws an issuer's refusal, which the library would wrap together with the whole answer. */
async function exchange(
  account: Account,
  url: string,
  sent: oauth.CustomFetchOptions<"POST", URLSearchParams>,
): Promise<Response> {
  const { status, text } = await post(account, url, sent.headers, sent.body.toString());
  // Postern has no use for an ID token, and the library would refuse one from a tenant other than the one it asked.
  const { id_token: _, error, error_description: description = "", ...fields } = fieldsOf(text);
  if (status === 200 && !error) return Response.json(fields);
  if (typeof error !== "string" || status >= 500 || status === 429 || PASSING_ERRORS.includes(error)) {
    throw unusable(account, `answered with status ${status}`);
  }
  const secrets = SECRET_FIELDS.flatMap((name) => sent.body.get(name) ?? []);
  const message = explainRefusal(account, error, String(description), secrets);
  throw new (ENDING_ERRORS.includes(error) ? SignInEnded : Refusal)(error, message, account);
}

/** The arguments that the library's calls share. */
interface Parties {
  server: oauth.AuthorizationServer;
  client: oauth.Client;
  proof: oauth.ClientAuth;
  options: oauth.TokenEndpointRequestOptions;
}

function partiesOf(account: Account, scope: string, storedSecret?: string): Parties {
  const { issuer, clientId, clientSecret, tokenUrl, deviceUrl } = account.signIn!;
  const secret = clientSecret?.() ?? storedSecret;
  return {
    server: { issuer: new URL(tokenUrl).origin, token_endpoint: tokenUrl, device_authorization_endpoint: deviceUrl },
    client: { client_id: clientId },
    proof: secret ? oauth.ClientSecretPost(secret) : oauth.None(),
    options: {
      [oauth.customFetch]: (url, sent) => exchange(account, url, sent),
      // The settings allow http on loopback only.
      [oauth.allowInsecureRequests]: true,
      // Microsoft's refresh token serves several resources, and the scope chooses one.
      additionalParameters: issuer === "Microsoft" ? { scope } : {},
    },
  };
}

/** The library's errors carry the answer, tokens included, so none of them may travel on. */
async function checked<T>(account: Account, processing: Promise<T>): Promise<T> {
  return await processing.catch(() => Promise.reject(unusable(account, "gave an answer that OAuth does not allow")));
}

async function tokensFrom(
  account: Account,
  { server, client }: Parties,
  response: Response,
  scopes: string,
  earlier?: Tokens,
): Promise<Tokens> {
  const given = await checked(account, oauth.processGenericTokenEndpointResponse(server, client, response));
  // Google leaves the refresh token as it is, and does not repeat it.
  const refreshToken = given.refresh_token ?? earlier?.refreshToken;
  if (!refreshToken) {
    const message = "The issuer gave no refresh token, so the sign-in would not last.";
    const fix = withTwinNames("Add offline_access to POSTERN_SCOPES, or allow it in the registration.", account.number);
    throw new ToolError({ code: "unauthorized", message, fix });
  }
  const seconds = given.expires_in ?? USUAL_LIFETIME_SECONDS;
  const renewAt = Date.now() + (seconds - Math.min(RENEW_EARLY_SECONDS, seconds / 2)) * 1000;
  const access = { ...earlier?.access, [scopes]: { token: given.access_token, renewAt } };
  return { clientSecret: account.signIn!.clientSecret?.(), ...earlier, refreshToken, access };
}

/** The sign-in with a new access token for `scopes`. The refresh token in `tokens` may be spent afterwards. */
export async function refresh(account: Account, tokens: Tokens, scopes: string): Promise<Tokens> {
  const parties = partiesOf(account, scopes, tokens.clientSecret);
  const { server, client, proof, options } = parties;
  const response = await oauth.refreshTokenGrantRequest(server, client, proof, tokens.refreshToken, options);
  return await tokensFrom(account, parties, response, scopes, tokens);
}

/** Signs in with PKCE. `visit` has the person open the URL, and gives the query of the redirect that carries `state`. */
export async function signInByBrowser(
  account: Account,
  scopes: string,
  redirectUri: string,
  visit: (url: string, state: string) => Promise<URLSearchParams>,
): Promise<Tokens> {
  const { issuer, authorizeUrl, clientId } = account.signIn!;
  const [verifier, state] = [oauth.generateRandomCodeVerifier(), oauth.generateRandomState()];
  const url = new URL(authorizeUrl);
  const query = {
    client_id: clientId,
    response_type: "code",
    redirect_uri: redirectUri,
    scope: scopes,
    state,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
    login_hint: account.login,
    ...FOR_REFRESH_TOKEN[issuer],
  };
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const answer = await visit(url.href, state);
  const error = answer.get("error");
  if (error) {
    throw new Refusal(error, explainRefusal(account, error, answer.get("error_description") ?? "", []), account);
  }
  // The issuer's name is not among the settings, and with only one in play there is none to mix it up with.
  answer.delete("iss");
  const parties = partiesOf(account, scopes);
  const { server, client, proof, options } = parties;
  const valid = await checked(account, Promise.try(() => oauth.validateAuthResponse(server, client, answer, state)));
  if (!valid.get("code")) throw unusable(account, "sent the browser back without a code");
  const response = await oauth.authorizationCodeGrantRequest(
    server,
    client,
    proof,
    valid,
    redirectUri,
    verifier,
    options,
  );
  return await tokensFrom(account, parties, response, scopes);
}

/** Signs in with a code that the person enters on another device. */
export async function signInByCode(
  account: Account,
  scopes: string,
  show: (url: string, code: string) => void,
): Promise<Tokens> {
  const parties = partiesOf(account, scopes);
  const { server, client, proof, options } = parties;
  const asked = await oauth.deviceAuthorizationRequest(server, client, proof, { scope: scopes }, options);
  const device = await checked(account, oauth.processDeviceAuthorizationResponse(server, client, asked));
  show(device.verification_uri, device.user_code);
  const endsAt = Date.now() + device.expires_in * 1000;
  for (let seconds = device.interval ?? POLL_SECONDS; Date.now() < endsAt;) {
    await sleep(seconds * 1000);
    try {
      const response = await oauth.deviceCodeGrantRequest(server, client, proof, device.device_code, options);
      return await tokensFrom(account, parties, response, scopes);
    } catch (error) {
      const code = error instanceof Refusal ? error.oauthCode : undefined;
      if (code === "slow_down") seconds += POLL_SECONDS;
      else if (code !== "authorization_pending" && !(error instanceof ToolError && error.details.retryable)) {
        throw error;
      }
    }
  }
  throw new Refusal("expired_token", explainRefusal(account, "expired_token", "", []), account);
}
