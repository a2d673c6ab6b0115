import assert from "node:assert/strict";
import { ACCOUNT } from "../support/mail_server.ts";
import { FOLDERS } from "../support/mail_server/setup.ts";
import { mail, openMailbox, subjectsOf } from "./mailbox.ts";

const OURS = { From: ACCOUNT, To: "ana@example.com" };
const RECEIPT = { "Content-Type": 'multipart/report; report-type=disposition-notification; boundary="b"' };
const after = (subject: string) => ({ "In-Reply-To": `<${subject}@example.com>` });
const day = (n: number) => new Date(Date.UTC(2026, 0, n));

async function mailboxWith(mails: [folder: string, subject: string, headers?: Record<string, string>][]) {
  const box = await openMailbox({ folders: { ...FOLDERS, Project: null } });
  for (const [n, [folder, subject, headers]] of mails.entries()) {
    await box.server.deliver(mail(subject, { Date: day(n + 1).toUTCString(), ...headers }), {
      folder,
      date: day(n + 1),
    });
  }
  return {
    ...box,
    unanswered: async (filter: object) => subjectsOf(await box.read({ only: ["unanswered"], ...filter })).sort(),
  };
}

Deno.test("no receipt or acknowledgement answers our mail, wherever that is filed", async () => {
  await using box = await mailboxWith([
    ["Sent", "a", OURS],
    ["INBOX", "Read", { ...after("a"), ...RECEIPT }],
    ["Sent", "b", OURS],
    ["INBOX", "Ticket", { ...after("b"), "Auto-Submitted": "auto-generated" }],
    ["Project", "c", OURS],
    ["INBOX", "Thanks", { ...after("c"), From: "no-reply@example.com" }],
    ["Sent", "d", OURS],
    ["Project", "Yes", after("d")],
    ["Sent", "e", { ...OURS, Date: day(9).toUTCString() }],
    ["INBOX", "e", { ...OURS, Date: day(9).toUTCString() }],
    ["Sent", "Note", { ...OURS, To: ACCOUNT }],
    ["Sent", "Our receipt", { ...OURS, ...RECEIPT }],
  ]);
  for (const filter of [{ folder: "sent" }, { to: "ana" }]) {
    assert.deepEqual(await box.unanswered(filter), ["a", "b", "c", "e"]);
  }
  assert.deepEqual(await box.unanswered({ to: "alice", only: ["unanswered", "people"] }), ["Yes"]);
});

Deno.test("a forward, a receipt, a discarded draft or a reply to a namesake leaves a mail waiting", async () => {
  await using box = await mailboxWith([
    ["INBOX", "a"],
    ["Sent", "Fwd: a", { ...OURS, To: "accountant@example.com", ...after("a") }],
    ["INBOX", "b"],
    ["Sent", "Read", { ...OURS, ...after("b"), ...RECEIPT }],
    ["INBOX", "first", { "Message-ID": "<same@example.com>" }],
    ["Sent", "Re: first", { ...OURS, ...after("same") }],
    ["INBOX", "second", { "Message-ID": "<same@example.com>" }],
    ["INBOX", "FW: done", { "Message-ID": "<done@example.com>" }],
    ["Sent", "Re: FW: done", { ...OURS, ...after("done") }],
    ["INBOX", "c"],
  ]);
  const { id, threadId } = await box.row("c");
  const draft = await box.call("reply_to_message", { id, text: "Perhaps.", draft: true });
  await box.call("mark_messages", { ids: [draft.id], moveTo: "trash" });
  assert.deepEqual(await box.unanswered({ folder: "all" }), ["a", "b", "c", "second"]);
  assert.equal((await box.read({ threadId })).messages[1].status, "draft");
});

Deno.test("a copy of our mail that comes back does not end a wait, and a mail to ourselves does", async () => {
  await using box = await mailboxWith([["INBOX", "Post", OURS], ["INBOX", "Probe", { ...OURS, To: ACCOUNT }]]);
  const waitFor = (search: string) => box.read({ search, waitSeconds: 1 });
  assert.match((await waitFor("Post")).warnings.join(), /No such mail came/);
  const test = await waitFor("Probe");
  assert.deepEqual([subjectsOf(test), test.warnings], [["Probe"], undefined]);
});
