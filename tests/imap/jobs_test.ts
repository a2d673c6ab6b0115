import { encode } from "gpt-tokenizer";
import assert from "node:assert/strict";
import { startMailServer } from "../support/mail_server.ts";
import { deliverAll, YEAR_FOLDERS, yearOfMail } from "../support/year_of_mail.ts";
import { JOBS, ZONE } from "./jobs.ts";
import { connectTo } from "./mailbox.ts";

Deno.test("questions about a year of mail get true answers, in few calls and tokens", async (test) => {
  const mails = yearOfMail();
  await using server = await startMailServer({ folders: YEAR_FOLDERS });
  await deliverAll(server, mails);
  await using postern = await connectTo({ ...server.env, POSTERN_TIMEZONE: ZONE, POSTERN_CONFIRM: "never" });
  const stored = async (folder: string) =>
    (await server.mailIn(folder)).map(({ raw, flags }) => `${flags.sort()} ${raw}`).sort();
  const inboxBefore = await stored("INBOX");
  // On a busy machine the first answers would rightly be partial, which has a test of its own.
  while ((await postern.read({ folder: "all", limit: 1 })).total === undefined);

  for (const [name, job] of Object.entries(JOBS)) {
    await test.step(name, async () => {
      const texts: string[] = [];
      const answer = await job.ask(async (tool, input) => {
        const { data, error, text } = await postern.raw(tool, input);
        assert.deepEqual([error, data.atLeast], [undefined, undefined], text);
        texts.push(text);
        return data;
      }, mails);
      const truth = job.truth(mails);
      assert.notDeepEqual(truth, []);
      assert.deepEqual(answer, truth);
      const tokens = texts.map((text) => encode(text).length);
      assert.ok(tokens.length <= job.calls && tokens.every((count) => count < 4000), `${tokens}`);
      assert.ok(tokens.reduce((sum, count) => sum + count) <= (job.tokens ?? Infinity), `${tokens} tokens`);
    });
  }
  assert.deepEqual([await stored("INBOX"), await stored("Trash")], [inboxBefore, []]);
  const newest = JOBS["the newest mail, after filing"]!;
  assert.deepEqual(await newest.ask(postern.call, mails), newest.truth(mails), "after the undone move");
});
