// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import * as oauth from "oauth4webapi";
import { callsThrough, MAIL } from "../support/calls.ts";
import { listen, SDKS, serveHttp, toolRequest } from "../support/processes.ts";
import { authority, CALLBACK, consentAt, formOf, keyedUpstream, SECRET } from "./flow.ts";

/** Two processes under the scoped grants, behind a front that sends each request to the other one. */
async function twoReplicas() {
  await using stack = new AsyncDisposableStack();
  const upstream = keyedUpstream();
  const reloop = stack.use(listen(upstream.fetch));
  const grants: string[] = [];
  let turn = 0;
  const front = stack.use(listen(async (request): Promise<Response> => {
    const { pathname, search } = new URL(request.url);
    const { method, headers } = request;
    const body = await request.text() || undefined;
    if (pathname === "/token") grants.push(new URLSearchParams(body).get("grant_type")!);
    return fetch(new URL(pathname + search, replicas[turn++ % 2]!.url), { method, headers, body, redirect: "manual" });
  }));
  const env = { POSTERN_PUBLIC_URL: front.url, POSTERN_OAUTH_SECRET: SECRET };
  const replicas = await Promise.all([1, 2].map(async () => stack.use(await serveHttp(reloop, { env }))));
  const running = stack.move();
  return { url: front.url, upstream, grants, [Symbol.asyncDispose]: () => running.disposeAsync() };
}

/** What an app keeps of a sign-in. */
function appStorage() {
  const kept: any = {};
  const provider = {
    redirectUrl: CALLBACK,
    clientMetadata: { client_name: "Test", redirect_uris: [CALLBACK] },
    clientInformation: () => kept.client,
    saveClientInformation: (client: any) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens: any) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier: string) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (state: any) => void (kept.discovery = state),
    redirectToAuthorization: (url: URL) => void (kept.opened = url),
    invalidateCredentials: (what: string) => void delete kept[what],
  };
  return { kept, provider };
}

Deno.test("both SDK clients sign in, call and refresh across two replicas, and start over once the key is gone", async () => {
  await using site = await twoReplicas();
  const signedIn = [];
  for (const sdk of SDKS) {
    const { kept, provider } = appStorage();
    const [App, Transport]: any[] = sdk === "1.x" ? [OldClient, OldTransport] : [Client, StreamableHTTPClientTransport];
    const transport = () => new Transport(new URL(`${site.url}/mcp`), { authProvider: provider });
    const app = () => new App({ name: "test", version: "1" }, { versionNegotiation: { mode: "auto" } });
    const first = transport();
    await assert.rejects(app().connect(first), /Unauthorized/);
    const { searchParams } = await consentAt(kept.opened);
    await first.finishAuth(sdk === "1.x" ? searchParams.get("code") : searchParams);

    const client = app();
    await client.connect(transport());
    const t = callsThrough(client);
    assert.equal((await t.call("email_send", { ...MAIL, text: sdk })).status, "sent");
    kept.tokens.access_token = "expired";
    assert.equal((await t.call("list_domains")).domains.length, 1);
    assert.deepEqual(site.grants.splice(0), ["authorization_code", "refresh_token"]);
    signedIn.push({ kept, client, t });
  }

  site.upstream.valid.clear();
  for (const { kept, client, t } of signedIn) {
    delete kept.opened;
    // Each replica learns of it from one failed call.
    await assert.rejects(async () => {
      for (let n = 0; n < 3; n++) await t.fail("list_domains", {}, "unauthorized");
    }, /Unauthorized/);
    assert.equal(kept.opened.pathname, "/authorize");
    await client.close();
  }
});

Deno.test("oauth4webapi discovers, registers, checks the issuer, redeems and refreshes", async () => {
  await using front = listen((request) => t.handler.fetch(request));
  const t: ReturnType<typeof authority> = authority({ POSTERN_PUBLIC_URL: front.url });
  const options = { [oauth.allowInsecureRequests]: true };
  const mcp = new URL(`${front.url}/mcp`);
  const found = await oauth.processResourceDiscoveryResponse(mcp, await oauth.resourceDiscoveryRequest(mcp, options));
  const issuer = new URL(found.authorization_servers![0]!);
  const discovery = await oauth.discoveryRequest(issuer, { ...options, algorithm: "oauth2" });
  const as = await oauth.processDiscoveryResponse(issuer, discovery);
  const client = await oauth.processDynamicClientRegistrationResponse(
    await oauth.dynamicClientRegistrationRequest(as, { redirect_uris: [CALLBACK] }, options),
  );
  const [verifier, state] = [oauth.generateRandomCodeVerifier(), oauth.generateRandomState()];
  const query = formOf({
    client_id: client.client_id,
    response_type: "code",
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
    resource: found.resource,
    state,
  });
  const back = oauth.validateAuthResponse(as, client, await consentAt(`${as.authorization_endpoint}?${query}`), state);
  const tokens = await oauth.processAuthorizationCodeResponse(
    as,
    client,
    await oauth.authorizationCodeGrantRequest(as, client, oauth.None(), back, CALLBACK, verifier, options),
  );
  const renewed = await oauth.processRefreshTokenResponse(
    as,
    client,
    await oauth.refreshTokenGrantRequest(as, client, oauth.None(), tokens.refresh_token!, options),
  );
  for (const { access_token: key } of [tokens, renewed]) {
    assert.match(await (await fetch(mcp, toolRequest("list_domains", {}, { key }))).text(), /sandbox\.test/);
  }
});
