// What a first read leaves out or sends ahead, and that no answer suffers for it.
import assert from "node:assert/strict";
import { SHARED } from "../support/mail_server.ts";
import { mail, mimeMail, multipart, openMailbox } from "./mailbox.ts";

const plain = (words: string) => `Content-Type: text/plain\n\n${words}`;
const FILE = "Content-Type: application/pdf\nContent-Disposition: attachment; filename=a.pdf\n\nx";
const namesOf = (commands: string[]) => commands.map((command) => /^(?:UID )?\S+/.exec(command)![0]);
const SYNCING = { plugins: ["CONDSTORE"] };

/** Three mails, each of which has its text in another part. */
async function withThreeShapes(options: object = SYNCING) {
  const box = await openMailbox(options);
  await box.server.deliver(mail("Plain", {}, "First words"));
  await box.server.deliver(mimeMail("Second", multipart("mixed", FILE, plain("Second words"))));
  await box.server.deliver(
    mimeMail("Nested", multipart("mixed", multipart("alternative", plain("Third words")), FILE)),
  );
  return box;
}

function assertWhole({ messages, warnings }: { messages: { body: string }[]; warnings?: string[] }) {
  assert.deepEqual(messages.map(({ body }) => body.split("\n")[1]), ["Third words", "Second words", "First words"]);
  assert.equal(warnings, undefined);
}

Deno.test("a first read lists no folders, and asks for every text before the first has come", async () => {
  await using box = await withThreeShapes();
  const { promise: allAsked, resolve } = Promise.withResolvers<void>();
  box.tap.on(/PEEK\[[\d.]+\]/, { first: () => (box.tap.sent(/PEEK\[[\d.]+\]/).length === 3 && resolve(), allAsked) });
  assertWhole(await box.read());
  assert.equal(box.tap.sent(/PEEK\[[\d.]+\]/).length, 3);
  const names = namesOf(box.tap.commands).filter((name) => !/CAPABILITY|COMPRESS|^UID/.test(name));
  assert.deepEqual(names, ["AUTHENTICATE", "ID", "EXAMINE"]);
});

Deno.test("a text that was asked for ahead, and is refused or overtaken, is fetched again", async () => {
  await using box = await withThreeShapes();
  box.tap.on(/^Z\d+ UID FETCH/, { reply: "BAD One at a time" }, 1);
  assertWhole(await box.read());
  // The server gives an empty text, and only then says that it has failed.
  box.tap.on(/^Z\d+ UID FETCH.*PEEK\[2\]/, { data: '* 2 FETCH (UID 2 BODY[2] "")', reply: "NO [SERVERBUG] Oops" }, 1);
  assertWhole(await box.read());
  box.tap.on(/^Z\d+ UID FETCH/, "hang");
  assertWhole(await box.read());
  box.tap.on(/PEEK\[2\]/, { reply: "NO [UNAVAILABLE] Index is being rebuilt" });
  assert.match((await box.raw("read_mailbox", {})).text, /Index is being rebuilt/);
});

Deno.test("a server that is not made for syncing apps gets one command at a time", async () => {
  await using box = await withThreeShapes({ without: ["CONDSTORE"] });
  box.tap.on(/^Z/, "drop");
  assertWhole(await box.read());
  assert.equal(box.tap.connections, 1);
  assert.deepEqual(namesOf(box.tap.sent(/^(?:AUTHENTICATE|ID|EXAMINE) /)), ["AUTHENTICATE", "ID", "EXAMINE"]);
});

Deno.test("a password goes on a line of its own where the server balks, and a wrong one is tried once", async () => {
  await using box = await withThreeShapes();
  box.tap.on(/AUTHENTICATE PLAIN \S/, { reply: "BAD Request not ending with" }, 1);
  assertWhole(await box.read());
  assert.equal(box.tap.sent(/^AUTHENTICATE PLAIN$/).length, 1);

  await using wrong = await openMailbox({ env: { POSTERN_PASSWORD: "not-this-one" } });
  await wrong.fail("read_mailbox", {}, "unauthorized");
  assert.equal(wrong.tap.sent(/^(?:AUTHENTICATE|LOGIN)/).length, 1);
});

Deno.test({
  name: "another person's folders are told from the account's own after a first read too",
  ignore: Deno.env.get("POSTERN_TEST_SERVER") === "cyrus",
  async fn() {
    await using box = await withThreeShapes({ ...SYNCING, shared: true });
    await box.server.deliver(mail("Hers"), { folder: SHARED.inbox });
    assertWhole(await box.read());
    assert.equal((await box.read({ folder: "all" })).total, 3);
    assert.equal(box.tap.sent(/^NAMESPACE/).length, 1);
  },
});
