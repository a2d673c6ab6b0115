// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { SERVER_KIND, startMailServer } from "../support/mail_server.ts";
import { FOLDERS } from "../support/mail_server/setup.ts";
import { tempFolder } from "../support/processes.ts";
import { seeded } from "../support/seeded.ts";
import { connectTo, subjectsOf } from "./mailbox.ts";
import { ChangingMailbox, matching } from "./naive_scan.ts";

const SEED = Number(Deno.env.get("POSTERN_TEST_SEED") ?? 1);
const ROUNDS = 50;
/** The mock has no LIST-STATUS. */
const LACKING = [["LIST-STATUS"], ["LIST-STATUS", "CONDSTORE"], ...SERVER_KIND === "mock" ? [] : [[], ["CONDSTORE"]]];

async function allPages(read: (input: object) => Promise<any>, input: object) {
  const first = await read(input);
  const rows = [...first.messages];
  for (let cursor = first.nextCursor; cursor;) {
    const page = await read({ ...input, cursor });
    rows.push(...page.messages);
    cursor = page.nextCursor;
  }
  return { total: first.total, messages: rows };
}

for (const [index, without] of LACKING.entries()) {
  Deno.test(`every answer equals a naive scan while another app changes the mail (without: ${without})`, async () => {
    const pick = seeded(SEED * 10 + index);
    const folders = { ...FOLDERS, "Work/Old": null };
    await using server = await startMailServer({ without, folders, plugins: ["CONDSTORE"] });
    await using state = await tempFolder();
    await using running = new AsyncDisposableStack();
    const start = async (env = {}) => running.use(await connectTo({ ...server.env, POSTERN_TIMEZONE: "UTC", ...env }));
    const shared = { POSTERN_STATE_DIR: state.path };
    const posterns = [await start(), await start(shared), await start(shared)];
    const mailbox = new ChangingMailbox(server, pick);
    for (let n = 0; n < 40; n++) await mailbox.deliver();

    let hits = 0;
    for (let round = 0; round < ROUNDS; round++) {
      for (let n = pick([0, 1, 1, 3]); n > 0; n--) await mailbox.change();
      if (round % 15 === 14) posterns[2] = await start(shared);
      const [{ read }, all, question] = [pick(posterns), await mailbox.scan(), mailbox.question()];
      const about = `round ${round}: ${JSON.stringify(question)}`;
      const truth = matching(all, question);
      hits += truth.length;

      const { total, messages } = await allPages(read, { ...question, view: pick(["digest", "brief"]), limit: 9 });
      assert.deepEqual(
        [total, messages.map(({ subject, unread, starred }) => [subject, Boolean(unread), Boolean(starred)])],
        [truth.length, truth.map(({ subject, unread, flags }) => [subject, unread, flags.includes("\\Flagged")])],
        about,
      );
      if (truth.length === 0) continue;
      const { senders } = await read({ ...question, view: "senders" });
      const sum = (field: string) => senders.reduce((sum: number, row: any) => sum + row[field], 0);
      assert.deepEqual([sum("count"), sum("unread")], [total, truth.filter(({ unread }) => unread).length], about);
      const thread = await allPages(read, { threadId: messages[0].threadId, view: "brief", includeSpam: true });
      const members = all.filter(({ root }) => root === truth[0].root).reverse();
      assert.deepEqual(subjectsOf(thread), subjectsOf({ messages: members }), about);
    }
    assert.ok(hits > 2 * ROUNDS, `only ${hits} mails were asked for`);
  });
}
