import assert from "node:assert/strict";
import { LIMITS } from "../../src/server/http/admission/limits.ts";
import { KEY } from "../support/calls.ts";
import { keyedUpstream, servedAuthority } from "./flow.ts";

const TOKEN = "a-token-of-32-or-more-characters-for-tests";
const OWN_MAILBOX = {
  RELOOP_BASE_URL: undefined,
  POSTERN_ACCOUNT: "me@example.com",
  POSTERN_PASSWORD: "a password",
  POSTERN_IMAP_URL: "imap://127.0.0.1:9",
  POSTERN_SMTP_URL: "smtp://127.0.0.1:9",
  POSTERN_HTTP_TOKEN: TOKEN,
};

const guessOf = (n: number) => ({ key: `rl_prod_guess_${n}` });

for (const [name, env, key] of [["Reloop", {}, KEY], ["an own mailbox", OWN_MAILBOX, TOKEN]] as const) {
  Deno.test(`on ${name}, the right key gets in amid wrong ones from its own client and from others`, async () => {
    await using t = servedAuthority(env);
    const shared = await t.client();
    for (let round = 0; round < 12; round++) {
      const fresh = await t.client();
      const guesses = Array.from({ length: 12 }, (_, n) => (n % 2 ? shared : fresh).consent(guessOf(round * 12 + n)));
      const [answer, ...refusals] = await Promise.all([shared.consent({ key }), ...guesses]);
      assert.deepEqual([answer.status, ...new Set(refusals.map(({ status }) => status))], [303, 400]);
      assert.equal((await shared.redeem(answer.back!.get("code")!)).status, 200);
    }
  });
}

Deno.test("guesses that fill the room for new keys stop no refresh or known key, and a new key keeps its form", async () => {
  const ROOM = 5;
  const [fresh, signedInElsewhere] = ["rl_prod_fresh_0000", "rl_prod_elsewhere_0000"];
  const upstream = keyedUpstream();
  upstream.valid.add(fresh).add(signedInElsewhere);
  await using replica = servedAuthority({}, upstream);
  await using t = servedAuthority({}, upstream, { ...LIMITS, newKeys: { ...LIMITS.newKeys, calls: ROOM } });
  const client = await t.client();
  const { refresh_token } = await (await replica.client(client.id)).signIn({ key: signedInElsewhere });
  await client.signIn();

  const released = Promise.withResolvers<void>();
  const guesses = [];
  try {
    for (let n = 0; n < ROOM; n++) {
      const reached = Promise.withResolvers<void>();
      upstream.delay = (key) => key.includes("guess") && (reached.resolve(), released.promise);
      guesses.push(client.consent(guessOf(n)));
      await reached.promise;
    }
    const asked = upstream.seen.length;
    assert.equal((await client.consent(guessOf(ROOM))).status, 503);
    assert.equal(upstream.seen.length, asked);

    assert.equal((await client.refresh(refresh_token)).status, 200);
    assert.equal((await t.call((await (await t.client()).signIn()).access_token)).status, 200);
    const { status, text } = await client.consent({ key: fresh, access: "read" });
    assert.equal(status, 503);
    assert.match(text, /<form method="post">.*value="read" checked.*could not be checked/s);
  } finally {
    released.resolve();
    await Promise.all(guesses);
  }
  assert.equal((await client.consent({ key: fresh })).status, 303);
});
