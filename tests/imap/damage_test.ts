import assert from "node:assert/strict";
import { dirname } from "node:path";
import { clockAt } from "../support/clock.ts";
import { mail, openMailbox, subjectsOf } from "./mailbox.ts";

type Box = Awaited<ReturnType<typeof openMailbox>>;
const BYE = "FETCH failed: Internal error occurred. Refer to server log for more information.";

const holds = (set: string, uid: number) =>
  set.split(",").some((run) => {
    const [low, high = low] = run.split(":").map(Number);
    return uid >= low! && uid <= high!;
  });

/**
 * Makes the mail `mail UID` unreadable, and gives a function that repairs it. On Dovecot its file is locked.
 * Elsewhere the tap answers as Dovecot does, which still gives the headers that it has given before.
 */
function damage({ server, tap }: Box, uid: number, lost: "text" | "headers and text", folder = "") {
  if (server.kind === "dovecot") {
    const root = `${dirname(server.env.POSTERN_CA_FILE)}/mail/${folder && "."}${folder}`;
    const file = ["cur", "new"].flatMap((sub) =>
      [...Deno.readDirSync(`${root}/${sub}`)].map(({ name }) => `${root}/${sub}/${name}`)
    ).find((path) => Deno.statSync(path).mode! & 0o400 && Deno.readTextFileSync(path).includes(`<mail${uid}@`))!;
    Deno.chmodSync(file, 0);
    return () => Deno.chmodSync(file, 0o600);
  }
  let isDamaged = true;
  const touching = (command: RegExp) => ({
    test: (line: string) => isDamaged && holds(command.exec(line)?.[1] ?? "0", uid),
  });
  tap.on(touching(lost === "text" ? /UID FETCH (\S+) .*PEEK\[1\]/ : /UID FETCH (\S+) .*PEEK/), { bye: BYE });
  tap.on(touching(/UID SEARCH (?=.*BODY).*UID (\S+)/), { reply: "NO [SERVERBUG] Internal error occurred." });
  return () => void (isDamaged = false);
}

async function mailboxOf(count: number) {
  const box = await openMailbox();
  await box.receive(...Array.from({ length: count }, (_, n) => `mail ${n + 1}`));
  return box;
}

Deno.test("a mail whose text is lost is named by a digest and a search, costs only once, and can come back", async () => {
  await using box = await mailboxOf(4);
  const { id } = await box.row("mail 2", { view: "brief" });
  await box.read();
  const repair = damage(box, 2, "text");
  const ask = async () => {
    for (const input of [{}, { search: "About" }, { search: "About", view: "brief" }]) {
      const answer = await box.read(input);
      assert.deepEqual(subjectsOf(answer), ["mail 4", "mail 3", "mail 1"]);
      assert.match(answer.warnings.join(), new RegExp(`cannot read.*${id}|${id}.*cannot read`));
      if (input.search) assert.deepEqual([answer.total, answer.atLeast], [undefined, 3]);
    }
    const brief = await box.read({ view: "brief" });
    assert.deepEqual([brief.total, brief.warnings], [4, undefined]);
  };
  await ask();
  const { connections } = box.tap;
  await ask();
  assert.equal(box.tap.connections, connections);
  assert.ok(connections <= 4, `${connections} connections`);

  const { fix, retryable } = await box.fail("read_message", { id }, "upstream_error");
  assert.deepEqual([/damaged/.test(fix), retryable], [true, false]);
  repair();
  await box.call("read_message", { id });
  assert.equal((await box.read()).messages.length, 4);
});

Deno.test("a search that is the first to meet a damaged text finds the rest", async () => {
  await using box = await mailboxOf(30);
  const { id } = await box.row("mail 17", { view: "brief" });
  damage(box, 17, "text");
  const { atLeast, warnings } = await box.read({ search: "About", view: "brief" });
  assert.equal(atLeast, 29);
  assert.match(warnings.join(), new RegExp(`Not searched.*${id}`));
});

Deno.test("mails whose headers are lost are named by lists and counts, and are tried again after an hour", async () => {
  await using box = await mailboxOf(45);
  const repairs = [45, 44, 7].map((uid) => damage(box, uid, "headers and text"));
  const ask = async () => {
    const digest = await box.read({ limit: 2 });
    assert.deepEqual(subjectsOf(digest), ["mail 43", "mail 42"]);
    assert.match(digest.warnings.join(), /-18 is left out.*-19 is left out/);
    for (const input of [{ view: "brief" }, { view: "senders" }, { search: "About", view: "brief" }]) {
      const { atLeast, warnings } = await box.read(input);
      assert.equal(atLeast, 42);
      assert.match(warnings.join(), /cannot read the mails \w+-7, \w+-18, \w+-19\./);
    }
  };
  await ask();
  const { connections } = box.tap;
  await ask();
  assert.equal(box.tap.connections, connections);

  for (const repair of repairs) repair();
  using clock = clockAt(new Date().toISOString());
  clock.advance(61);
  assert.equal((await box.read({ view: "senders" })).total, 45);
});

Deno.test("a server that hangs up on every mail, or a line that drops twice, gets no mail called damaged", async () => {
  await using box = await mailboxOf(4);
  await box.read();
  box.tap.on(/PEEK\[1\]/, { bye: BYE }, 3);
  const { message, fix } = await box.fail("read_mailbox", {}, "network_error");
  assert.match(message, /hung up: FETCH failed/);
  assert.doesNotMatch(fix, /POSTERN_IMAP_URL/);
  box.tap.on(/UID FETCH [\d,]*3.*PEEK\[1\]/, "drop", 2);
  const { messages, warnings } = await box.read();
  assert.deepEqual([messages.length, warnings], [4, undefined]);
});

Deno.test("a damaged mail in Sent does not hide who files the copies there", async () => {
  await using box = await openMailbox({ filesSent: true, env: { POSTERN_CONFIRM: "never" } });
  for (const n of [1, 2, 3]) await box.server.deliver(mail(`mail ${n}`), { folder: "Sent" });
  damage(box, 2, "headers and text", "Sent");
  const { id } = await box.call("email_send", { to: "ada@example.com", subject: "Hello", text: "Hello." });
  assert.match(id, /-4$/);
  assert.deepEqual(box.tap.sent(/^APPEND/), []);
});
