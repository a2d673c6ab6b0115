// What an account logs in with. A stored login is read anew each time, so a running server sees `login` and `logout`.
import type { Account, Credential } from "../../../config/account.ts";
import { graphScopes } from "../../../config/sign_in.ts";
import { twinName } from "../../../config/twins.ts";
import { holdingLogin, type Login, readLogin, writeLogin } from "../../../store/logins.ts";
import { hasCode, ToolError } from "../../../support/errors.ts";
import { within } from "../../../support/within.ts";
import { breachOf, type Use } from "./binding.ts";

/** An answer that is given up on may hold the only refresh token that still works, so a refresh outlasts its call. */
const REFRESH_MS = 120_000;

function inTime(renewing: Promise<string>, { signIn, timeoutMs }: Account): Promise<string> {
  const message = `No answer came from ${new URL(signIn!.tokenUrl).host} in ${timeoutMs} ms.`;
  return within(
    timeoutMs,
    renewing,
    new ToolError({ code: "timeout", message, fix: "Try again shortly.", retryable: true }),
  );
}

function logInAgain({ address }: Account, message: string, then: string = ""): ToolError {
  const fix = `Ask the user to run Postern's login for ${address}${then}. Until then, do not try again.`;
  return new ToolError({ code: "unauthorized", message, fix });
}

function storedLogin(account: Account, use: Use): Login {
  const login = readLogin(account.stateDir, account.address);
  if (!login) {
    const variable = account.signIn ? "" : `, and ${twinName("POSTERN_PASSWORD", account.number)} is not set`;
    throw logInAgain(account, `${account.address} is not logged in${variable}.`);
  }
  const breach = breachOf(login.boundTo, account, use);
  if (!breach) return login;
  throw logInAgain(account, `${breach} So its secret was not sent.`, " with these settings, or setup for those");
}

/** The stored access token, unless it is near its end or is the one that was `refused`. */
function usableToken(account: Account, { tokens }: Login, scopes: string, refused?: string): string | undefined {
  const ended = tokens!.ended?.[account.signIn!.scopes] ?? tokens!.ended?.[scopes];
  if (ended) throw logInAgain(account, ended);
  const access = tokens!.access[scopes];
  return access && access.token !== refused && Date.now() < access.renewAt ? access.token : undefined;
}

/** At some issuers a refresh token that is used twice revokes the whole sign-in, so only one process may use it. */
async function renewedToken(account: Account, use: Use, scopes: string, refused?: string): Promise<string> {
  const { refresh, SignInEnded } = await import("./issuer.ts");
  const folder = account.stateDir!;
  return await holdingLogin(folder, account.address, 2 * account.timeoutMs, async () => {
    const login = storedLogin(account, use);
    const renewedMeanwhile = usableToken(account, login, scopes, refused);
    if (renewedMeanwhile) return renewedMeanwhile;
    // A refresh token must not be spent where the next one could not be kept.
    writeLogin(folder, login);
    try {
      const tokens = await refresh(
        { ...account, timeoutMs: Math.max(account.timeoutMs, REFRESH_MS) },
        login.tokens!,
        scopes,
      );
      writeLogin(folder, { ...login, tokens });
      return tokens.access[scopes]!.token;
    } catch (error) {
      if (!(error instanceof SignInEnded)) throw error;
      const ended = { ...login.tokens!.ended, [scopes]: error.message };
      writeLogin(folder, { ...login, tokens: { ...login.tokens!, ended } });
      throw logInAgain(account, error.message);
    }
  });
}

/** The account as one connection sees it, with the secret that its errors must hide. */
export function holding(account: Account, credential: Credential): Account {
  return { ...account, credential: () => credential };
}

/** Runs `logIn` with the account's secret. A stored token that is refused is renewed, and `logIn` then runs once more. */
export async function withCredential<T>(account: Account, use: Use, logIn: (ready: Account) => Promise<T>): Promise<T> {
  if (account.password) return await logIn(holding(account, { password: account.password() }));
  const login = storedLogin(account, use);
  if (!account.signIn) return await logIn(holding(account, { password: login.password! }));
  const scopes = use === "graphUrl" ? graphScopes(account.graphUrl!) : account.signIn.scopes;
  const stored = usableToken(account, login, scopes);
  try {
    if (stored) return await logIn(holding(account, { accessToken: stored }));
  } catch (error) {
    if (!hasCode(error, "unauthorized")) throw error;
  }
  return await logIn(
    holding(account, { accessToken: await inTime(renewedToken(account, use, scopes, stored), account) }),
  );
}

/** Changes when the person logs the account in again, or out. */
export function loginIdOf({ password, stateDir, address }: Account): string | undefined {
  return password ? undefined : readLogin(stateDir, address)?.id;
}
