import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { Readable } from "node:stream";
import { limitLines, MAX_LINE_BYTES } from "../../src/server/stdio/line_limit.ts";
import { MAIL } from "../support/calls.ts";
import { connectStdio, ENV_GRANT, MAIN, SDKS } from "../support/processes.ts";

const LONG = "a".repeat(MAX_LINE_BYTES);

for (const sdk of SDKS) {
  Deno.test(`an over-long line on stdio is answered, and the next call is served (${sdk})`, async () => {
    await using t = await connectStdio(sdk, { args: ["run", "-q", ENV_GRANT, MAIN, "--sandbox"] });
    await assert.rejects(t.raw("email_send", { ...MAIL, text: LONG + LONG }), /over 10 MB/);
    assert.equal((await t.call("list_domains")).domains.length, 1);
  });
}

Deno.test("the id of an over-long line is found at either end, and never among its arguments", async () => {
  const atTheLimit = LONG.slice(1) + "\n";
  const input = Buffer.from([
    `{ "jsonrpc": "2.0", "id": "a\\"b", "params": {"id":1,"text":"${LONG}"}}\r\n`,
    "short\n",
    `{"params":{"id":1,"text":"${LONG}"},"id":7,"jsonrpc":"2.0"}\n`,
    `{"method":"a","params":{"id":1,"text":"${LONG}","id":2}}\n`,
    atTheLimit,
  ].join(""));
  const chunks = Array.from(
    { length: input.length / 65_537 + 1 },
    (_, n) => input.subarray(n * 65_537, (n + 1) * 65_537),
  );
  const ids: unknown[] = [];
  const lines = await Readable.from(chunks).pipe(limitLines((id) => ids.push(id))).toArray();
  assert.deepEqual([ids, lines.map((line) => line.length)], [['a"b', 7, null], [6, MAX_LINE_BYTES]]);
});
