// A server's search of text, where it finds too much, too little or only what is written plainly.
import assert from "node:assert/strict";
import { SERVER_KIND } from "../support/mail_server.ts";
import { base64Part, mail, mimeMail, openMailbox, subjectsOf } from "./mailbox.ts";

const html = (text: string) => `Content-Type: text/html; charset=utf-8\n\n<p>${text}</p>`;
const quoted = (text: string) =>
  `Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n${text}`;

const MAILS = {
  plain: "Content-Type: text/plain\n\nThe quokka is here.",
  wrapped: quoted("Please pay the inv=\noice soon, and the rem=\nainder later."),
  accented: quoted("Sch=C3=B6ne Gr=C3=BC=C3=9Fe"),
  packed: base64Part("text/plain; charset=utf-8", new TextEncoder().encode("The axolotl swims. 请查收发票。")),
  named: html("Im B&uuml;ro f&uuml;r R&amp;D"),
  numbered: html("Das B&#xFC;ro, R&#038;D und O&#8217;Brien"),
  cyrillic: html("&#1057;&#1095;&#1105;&#1090;"),
  near: html("B&uuml;cher, R&amp;B, invent a voice"),
};
const ANSWERS = {
  quokka: ["plain"],
  invoice: ["wrapped"],
  "remainder invoice": ["wrapped"],
  Grüße: ["accented"],
  axolotl: ["packed"],
  发票: ["packed"],
  Büro: ["named", "numbered"],
  "R&D": ["named", "numbered"],
  "O’Brien": ["numbered"],
  счёт: ["cyrillic"],
  "quokka invoice": [],
  nowhere: [],
};

for (const personality of ["", "yahoo", "qq", "163", "bridge", "gmail", "exchange"]) {
  Deno.test(`${personality || "an honest server"}: a word is found however it is encoded, and only where it is`, async () => {
    await using box = await openMailbox({ personality });
    for (const [subject, content] of Object.entries(MAILS)) await box.server.deliver(mimeMail(subject, content));
    for (const [search, subjects] of Object.entries(ANSWERS)) {
      const found = await box.read({ search, view: "brief" });
      assert.deepEqual([subjectsOf(found).sort(), found.total], [subjects, subjects.length], search);
    }
  });
}

for (const personality of ["qq", "163"]) {
  Deno.test(`${personality}: a search reads the newest text itself, says how far that went, and goes on`, async () => {
    await using box = await openMailbox({ personality });
    await box.server.deliver(mail("old", {}, "A quokka."), { date: "2026-01-05" });
    await box.server.deliver(mail("filler"), { date: "2026-02-01" });
    for (let n = 0; n < 8; n++) await box.server.imap("SELECT INBOX", "COPY 2:* INBOX");
    await box.server.deliver(mail("new", {}, "A quokka."), { date: "2026-03-01" });
    const first = await box.read({ search: "quokka" });
    assert.deepEqual([subjectsOf(first), first.atLeast], [["new"], 1]);
    assert.match(first.warnings.join(), /headers of 58 mails in "INBOX" .* got back to 2026-02-01\. Ask again/);
    const second = await box.read({ search: "quokka" });
    assert.deepEqual([subjectsOf(second), second.total], [["new", "old"], 2]);
    assert.deepEqual(subjectsOf(await box.read({ from: "nobody" })), []);
  });
}

Deno.test("a wait does not read its way through the mailbox", async () => {
  await using box = await openMailbox({ personality: "163" });
  await box.server.deliver(mail("old", {}, "A quokka."), { date: "2026-01-05" });
  await box.server.deliver(mail("filler"), { date: "2026-02-01" });
  for (let n = 0; n < 8; n++) await box.server.imap("SELECT INBOX", "COPY 2:* INBOX");
  assert.deepEqual(subjectsOf(await box.read({ search: "quokka", waitSeconds: 4 })), []);
});

Deno.test("bridge: only the mails that could have the word are read, so a large folder gets a whole answer", async () => {
  await using box = await openMailbox({ personality: "bridge" });
  await box.server.deliver(mimeMail("old", MAILS.wrapped), { date: "2026-01-05" });
  await box.server.deliver(mimeMail("filler", quoted("Nothing of imp=\nortance.")));
  for (let n = 0; n < 8; n++) await box.server.imap("SELECT INBOX", "COPY 2:* INBOX");
  const found = await box.read({ search: "invoice" });
  assert.deepEqual([subjectsOf(found), found.total], [["old"], 1]);
});

Deno.test("a server that refuses every search of text is read instead", async () => {
  await using box = await openMailbox();
  await box.server.deliver(mail("one", {}, "A quokka."));
  await box.receive("two");
  box.tap.on(/SEARCH.* BODY /, { reply: "BAD Parse command error" });
  const found = await box.read({ search: "quokka" });
  assert.deepEqual([subjectsOf(found), found.total], [["one"], 1]);
});

Deno.test("a server that finds only whole words is believed", async () => {
  await using box = await openMailbox();
  await box.receive("one", "two");
  box.tap.on(/SEARCH.* BODY "?e\b/, { rewrite: (command) => command.replace(/BODY "?\w\b"?/g, "BODY zzz") });
  await box.read({ search: "quokka" });
  box.tap.commands.length = 0;
  assert.equal((await box.read({ search: "axolotl" })).total, 0);
  assert.equal(box.tap.sent(/ BODY |PEEK/).length, 1);
});

Deno.test("an honest server is tested once, and then its searches read no text", async () => {
  await using box = await openMailbox();
  await box.server.deliver(mimeMail("named", MAILS.named));
  // The mock does not decode. No word of this mail is hidden by its encoding, as is usual in HTML.
  if (SERVER_KIND !== "mock") await box.server.deliver(mimeMail("quoted", quoted("<p class=3Dx>Hello.")));
  const commandsFor = async (search: string) => {
    box.tap.commands.length = 0;
    assert.equal((await box.read({ search })).total, 0);
    return box.tap.sent(/ BODY |BODY\.PEEK\[1|\(UID BODYSTRUCTURE[ )](?!INTERNALDATE)/).length;
  };
  const counts = [await commandsFor("nowhere"), await commandsFor("neither"), await commandsFor("Q&A")];
  // A word that HTML could spell with an entity takes a second search.
  assert.deepEqual(counts, [SERVER_KIND === "mock" ? 2 : 5, 1, 2]);
});
