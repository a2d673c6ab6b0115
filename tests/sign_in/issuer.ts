// deno-lint-ignore-file no-explicit-any
// A real OAuth server on loopback, which rotates refresh tokens and revokes a sign-in when one is used twice.
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import Provider from "oidc-provider";
import { ACCOUNT } from "../support/mail_server.ts";

const SCOPES = "mail offline_access";

export async function startIssuer() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as any).port}`;
  const state = { signsInAs: ACCOUNT as string | undefined, tokenDelayMs: 0, refreshes: 0, issued: [] as string[] };
  const dovecot = { client_id: "dovecot", client_secret: "for-introspection" };
  const provider = new (Provider as any)(url, {
    clients: [
      {
        client_id: "postern",
        application_type: "native",
        token_endpoint_auth_method: "none",
        redirect_uris: ["http://localhost/"],
        grant_types: ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code"],
      },
      {
        ...dovecot,
        token_endpoint_auth_method: "client_secret_post",
        grant_types: [],
        response_types: [],
        redirect_uris: [],
      },
    ],
    scopes: SCOPES.split(" "),
    features: {
      devInteractions: { enabled: false },
      deviceFlow: { enabled: true },
      revocation: { enabled: true },
      introspection: { enabled: true, allowedPolicy: () => true },
    },
    findAccount: (_: unknown, accountId: string) => ({ accountId, claims: () => ({ sub: accountId }) }),
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    clockTolerance: 0,
    ttl: Object.fromEntries(
      ["AccessToken", "RefreshToken", "Grant", "Session", "Interaction", "DeviceCode"].map((kind) => [kind, 600]),
    ),
  });
  provider.use(async (context: any, next: () => Promise<void>) => {
    if (context.path === "/token") await sleep(state.tokenDelayMs);
    await next();
    if (context.path !== "/token") return;
    if (context.oidc.params.grant_type === "refresh_token") state.refreshes++;
    state.issued.push(...[context.body.access_token, context.body.refresh_token].filter(Boolean));
  });
  const handle = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url!.startsWith("/interaction/")) return handle(request, response);
    const accountId = state.signsInAs;
    if (!accountId) return await provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: "postern" });
    grant.addOIDCScope(SCOPES);
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });

  /** Follows redirects with cookies, and submits each page's form with `typed` filled in. */
  async function browse(start: string, typed: Record<string, string> = {}) {
    const cookies = new Map<string, string>();
    let next: { url: string; body?: URLSearchParams } | undefined = { url: start };
    while (next) {
      const { url, body }: { url: string; body?: URLSearchParams } = next;
      const headers = { cookie: [...cookies.values()].join("; ") };
      const response: Response = await fetch(url, { method: body ? "POST" : "GET", body, headers, redirect: "manual" });
      for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split("=")[0]!, cookie.split(";")[0]!);
      const page = await response.text();
      const [location, action] = [response.headers.get("location"), /<form[^>]*action="([^"]+)"/.exec(page)?.[1]];
      const hidden = [...page.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)].map((
        [, name, value],
      ) => [name, value]);
      const form = action ? new URLSearchParams({ ...Object.fromEntries(hidden), ...typed }) : undefined;
      next = location ? { url: new URL(location, url).href } : action ? { url: action, body: form } : undefined;
    }
  }

  return {
    state,
    browse,
    host: new URL(url).host,
    env: {
      POSTERN_CLIENT_ID: "postern",
      POSTERN_AUTHORIZE_URL: `${url}/auth`,
      POSTERN_TOKEN_URL: `${url}/token`,
      POSTERN_DEVICE_URL: `${url}/device/auth`,
      POSTERN_SCOPES: SCOPES,
    },
    forDovecot: {
      introspectionUrl: `${url}/token/introspection`,
      clientId: dovecot.client_id,
      clientSecret: dovecot.client_secret,
      scope: "mail",
    },
    async revoke(token: string) {
      await (await fetch(`${url}/token/revocation`, {
        method: "POST",
        body: new URLSearchParams({ client_id: "postern", token }),
      })).text();
    },
    /** Ends one access token and leaves its sign-in alone. */
    expire: async (token: string) => void await (await provider.AccessToken.find(token)).destroy(),
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
