import assert from "node:assert/strict";
import { REMEMBERED_SIGN_INS, SignIns } from "../../src/server/http/oauth/sign_ins.ts";
import { KEY } from "../support/calls.ts";
import { clockAt, servedAuthority } from "./flow.ts";

type Server = ReturnType<typeof servedAuthority>;
type Client = Awaited<ReturnType<Server["client"]>>;
type Tokens = { access_token: string; refresh_token: string };

const WORKING = [200, undefined];
const ENDED = [401, "invalid_grant"];

/** What a call and a refresh get. */
async function stateOf(t: Server, client: Client, { access_token, refresh_token }: Tokens) {
  return [(await t.call(access_token)).status, (await client.refresh(refresh_token)).json.error];
}

/** Holds back the upstream's next answer until it is let go. */
function holdNext({ upstream }: Server) {
  const [reached, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  upstream.delay = () => {
    upstream.delay = () => {};
    reached.resolve();
    return released.promise;
  };
  return { reached: reached.promise, release: released.resolve };
}

Deno.test("a replayed code ends its sign-in, and no other of the same key and client", async () => {
  await using t = servedAuthority();
  const client = await t.client();
  const [code, other] = [await client.code(), await client.signIn()];
  const first = (await client.redeem(code)).json;
  const second = (await client.refresh(first.refresh_token)).json;
  for (let n = 0; n < 2; n++) assert.equal((await client.redeem(code)).json.error, "invalid_grant");
  for (const tokens of [first, second]) assert.deepEqual(await stateOf(t, client, tokens), ENDED);
  assert.match((await t.call(second.access_token)).headers.get("www-authenticate")!, /error="invalid_token"/);
  for (const tokens of [other, await client.signIn()]) assert.deepEqual(await stateOf(t, client, tokens), WORKING);
  assert.equal((await t.call(KEY)).status, 200);
  assert.equal(t.logs.filter((line) => /"warn".*sign-in ended.*"code"/.test(line)).length, 1);
});

Deno.test("someone who has only seen a used code cannot end its sign-in", async () => {
  await using t = servedAuthority();
  const [client, other] = [await t.client(), await t.client()];
  const code = await client.code();
  const tokens = (await client.redeem(code)).json;
  for (const fields of [{ code_verifier: "w".repeat(43) }, { code_verifier: undefined }, { client_id: other.id }]) {
    assert.equal((await client.redeem(code, fields)).status, 400);
  }
  assert.equal((await other.refresh(tokens.refresh_token)).json.error, "invalid_grant");
  assert.deepEqual(await stateOf(t, client, tokens), WORKING);
});

Deno.test("a refresh token replayed after its successor's use ends the sign-in, in that process only", async () => {
  await using t = servedAuthority();
  const client = await t.client();
  const first = await client.signIn();
  const second = (await client.refresh(first.refresh_token)).json;
  const third = (await client.refresh(second.refresh_token)).json;
  assert.equal((await client.refresh(first.refresh_token)).json.error, "invalid_grant");
  for (const tokens of [third, second, first]) assert.deepEqual(await stateOf(t, client, tokens), ENDED);

  await using replica = servedAuthority();
  const there = await replica.client(client.id);
  const fourth = (await there.refresh(third.refresh_token)).json;
  assert.deepEqual(await stateOf(replica, there, fourth), WORKING);
  assert.deepEqual(await stateOf(t, client, fourth), ENDED);
});

Deno.test("a refresh can be repeated for 30 seconds from its first answer, and after that ends the sign-in", async () => {
  await using t = servedAuthority();
  const client = await t.client();
  const { refresh_token } = await client.signIn();
  const start = Date.now();
  const refreshAfter = async (ms: number) => {
    using _clock = clockAt(start + ms);
    return (await client.refresh(refresh_token)).json;
  };
  const answers = [await refreshAfter(0), await refreshAfter(29_000)];
  for (const { access_token } of answers) assert.equal((await t.call(access_token)).status, 200);
  assert.equal((await refreshAfter(31_000)).error, "invalid_grant");
  for (const tokens of answers) assert.deepEqual(await stateOf(t, client, tokens), ENDED);
});

Deno.test("a refresh that is overtaken while its key is checked ends nothing, and revives nothing", async () => {
  await using t = servedAuthority();
  const client = await t.client();
  const first = await client.signIn();
  const held = holdNext(t);
  const slow = client.refresh(first.refresh_token);
  await held.reached;
  const second = (await client.refresh(first.refresh_token)).json;
  const third = (await client.refresh(second.refresh_token)).json;
  held.release();
  assert.equal((await slow).status, 200);
  assert.equal((await t.call(third.access_token)).status, 200);

  const heldAgain = holdNext(t);
  const late = client.refresh(third.refresh_token);
  await heldAgain.reached;
  await client.refresh(first.refresh_token);
  heldAgain.release();
  assert.equal((await late).json.error, "invalid_grant");
});

Deno.test("a sign-in from version 1's texts can be ended too", async () => {
  const { default: v1 } = await import("./sealed_v1.json", { with: { type: "json" } });
  using _then = clockAt(Date.parse(v1.sealedAt));
  await using t = servedAuthority();
  const client = await t.client(v1.client);
  const second = (await client.refresh(v1.refresh)).json;
  const third = (await client.refresh(second.refresh_token)).json;
  assert.equal((await client.refresh(v1.refresh)).json.error, "invalid_grant");
  assert.deepEqual(await stateOf(t, client, third), ENDED);
});

const grantOf = (id: string, credential: string) => ({
  id,
  credential,
  client: "",
  access: "send" as const,
  endsAt: 0,
});

Deno.test("a flood of sign-ins with other keys pushes out only its own", () => {
  for (const keys of [1, 1000]) {
    const signIns = new SignIns();
    for (const id of ["ended", "spent"]) signIns.noteIssued(grantOf(id, KEY), 2);
    signIns.end("ended");
    const flood = Array.from({ length: REMEMBERED_SIGN_INS + 100 }, (_, n) => grantOf(`flood ${n}`, `key ${n % keys}`));
    for (const grant of flood) signIns.noteIssued(grant, 0);
    assert.deepEqual([signIns.hasEnded("ended"), signIns.isRefreshSpent("spent", 0)], [true, true]);
    assert.equal(flood.filter(({ id }) => signIns.isCodeSpent(id)).length, REMEMBERED_SIGN_INS - 2);
  }
});

Deno.test("an ended sign-in is remembered for as long as its tokens can last, and then gives up its room", () => {
  const [signIns, start] = [new SignIns(), Date.now()];
  signIns.noteIssued(grantOf("ended", KEY), 0);
  signIns.end("ended");
  for (const [days, isRemembered] of [[29.9, true], [30.1, false]] as const) {
    using _clock = clockAt(start + days * 86_400_000);
    signIns.noteIssued(grantOf(`day ${days}`, KEY), 0);
    assert.equal(signIns.hasEnded("ended"), isRemembered);
  }
});
