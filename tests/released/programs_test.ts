// The programs that the released user docs show. They must keep type-checking and running unchanged.
import assert from "node:assert/strict";
import { z } from "zod";
import { defineTool, shapeMessage } from "../../mod.ts";
import { start } from "../support/harness.ts";
import { toolRequest } from "../support/processes.ts";
import embedded from "./programs/embedding.ts";

Deno.test("the README's example still holds", async () => {
  await assert.doesNotReject(import("./programs/shaping.ts"));
});

Deno.test("the embedding example sends through its own tool", async () => {
  const sent: unknown[] = [];
  const realFetch = globalThis.fetch;
  globalThis.fetch = async (url, init) => {
    if (init?.method !== "POST") return Response.json({ data: [], total: 0 });
    sent.push([String(url), (await new Response(init.body).json()).to]);
    return Response.json({ success: true, id: "eml_1" });
  };
  try {
    const request = new Request("http://localhost/mcp", toolRequest("page_on_call", { summary: "Down" }));
    const { result } = await (await embedded.fetch(request)).json();
    assert.partialDeepStrictEqual(result.structuredContent, { status: "sent", duplicate: false });
    assert.deepEqual(sent, [["https://reloop.example.com/api/mail/v1/send", ["on-call@example.com"]]]);
  } finally {
    globalThis.fetch = realFetch;
    await embedded.close();
  }
});

Deno.test("a tool of one's own reads raw mail from inbox, shapes it and changes it, as the docs say", async () => {
  const star = defineTool({
    name: "star",
    title: "Star a mail",
    toolset: "desk",
    hints: { readOnly: false, destructive: false, idempotent: true, openWorld: false },
    description: "Stars a mail.",
    input: z.strictObject({ id: z.string() }),
    output: z.object({ body: z.string(), outcome: z.string(), mailboxes: z.number() }),
    async run({ id }, { inbox, mailboxes }) {
      const { body } = shapeMessage(await inbox.get(id));
      const [changed] = await inbox.change([id], { starred: true });
      return { body, outcome: changed!.outcome, mailboxes: (await mailboxes.list()).length };
    },
  });
  const t = await start({ tools: [star] });
  const { id } = t.receive({ htmlBody: "<p>Hi</p><p hidden>there</p>" });
  assert.deepEqual(await t.call("star", { id }), { body: "Hi", outcome: "marked", mailboxes: 1 });
});
