import assert from "node:assert/strict";
import { shapeMessage } from "../../src/mail/mod.ts";

const MESSAGE = "Friday works for me.";
const OLD = "Shall we move the review?";
const NOTICE =
  "This email and any files with it are confidential. If you have received it in error, notify the sender.";

const shape = (text: string, subject = "Re: Review"): string => shapeMessage({ subject, text }).body;

Deno.test("a legal notice at the end goes, however it is set out", () => {
  const notices = [
    `\n${NOTICE}`,
    NOTICE,
    `\n*****\nCONFIDENTIALITY NOTICE\n*****\n${NOTICE.replaceAll(" are ", "\nare ")}\n*****`,
    `\nDISCLAIMER: ${NOTICE} Thank you.\n\nExample Ltd is registered in England, no. 123.`,
    "\nThe information contained in this\ne-mail is privileged and meant only for the addressee.\n\nAny unauthorised use is prohibited.",
    "\nThis message is confidential.\nIt is intended solely for the addressee.\nWe accept no liability for it.",
    `\n${NOTICE} Example Ltd, 1 Quay Street, Leeds.`,
    "\nDiese E-Mail enthält vertrauliche Informationen. Wenn Sie nicht der richtige Adressat sind, informieren Sie den Absender.",
    `\nCe message est confidentiel et établi pour ses destinataires. Toute diffusion est interdite.\n\n${NOTICE}`,
    `\n${NOTICE}\n-- \nThe planning mailing list`,
  ];
  assert.deepEqual(notices.filter((notice) => shape(`${MESSAGE}\n${notice}`) !== MESSAGE), []);
  const { body, removed } = shapeMessage({ html: `<div>${MESSAGE}</div><div><small>${NOTICE}</small></div>` });
  assert.deepEqual({ body, removed }, { body: MESSAGE, removed: ["signature"] });
  assert.equal(shape(`${MESSAGE}\n\n${NOTICE}\n\nExample Ltd, Leeds`), `${MESSAGE}\n\nExample Ltd, Leeds`);
  const forward = `${MESSAGE}\n\nBegin forwarded message:\n\n${OLD}`;
  assert.equal(shape(`${forward}\n\n${NOTICE}`), forward);
});

Deno.test("the sender's own words about secrecy stay", () => {
  const texts = [
    `${MESSAGE}\n\nThis email is confidential, so keep it from Bo.`,
    `${MESSAGE}\n\nThis email is confidential and privileged. If you got it in error, I am sorry.`,
    `Please add this to our mail:\n\n${NOTICE}`,
    `${MESSAGE}\n\n${NOTICE}\n\nIs that wording good enough?`,
    `${MESSAGE}\n\n${NOTICE} The door code is 4471.`,
    `${MESSAGE}\n\n${NOTICE}\n\nThe repair of the laptop is booked for noon.`,
    `${MESSAGE}\n\nThe contract is confidential, limits our liability and makes resale unlawful.`,
    `Dear Jon,\n\n${NOTICE}`,
  ];
  assert.deepEqual(texts.filter((text) => shape(text) !== text), []);
  for (const own of ["This email is confidential, so keep it from Bo.", "Bo gets this message too."]) {
    for (const gap of ["\n", "\n\n"]) assert.equal(shape(`${MESSAGE}\n${own}${gap}${NOTICE}`), `${MESSAGE}\n${own}`);
  }
});

Deno.test("a uuencoded file becomes a line that names it, and a PGP signature goes", () => {
  const file = `begin 644 plan.doc\n${`M${"86)C".repeat(15)}\n`.repeat(30_000)}#86)C\n\`\nend`;
  assert.equal(shape(`${MESSAGE}\n${file}\nBye`), `${MESSAGE}\n[A uuencoded file is left out: plan.doc]\nBye`);
  const prose = "begin 644 times\nMany thanks\nend";
  assert.equal(shape(prose), prose);
  const armour = "-----BEGIN PGP SIGNATURE-----\nVersion: 1\n\niQA/AwUB\n=yGuw\n-----END PGP SIGNATURE-----";
  assert.equal(shape(`${MESSAGE}\n- -- \nJon\n${armour}`), MESSAGE);
});

Deno.test("a bounce loses the headers that only machines read, and any other mail keeps them", () => {
  const reason = "552 mailbox is full\n\nStatus: 5.2.2\nRemote-MTA: dns; mx.example.com\nAction: failed\n\n";
  const kept = `To: jon@example.com,\n mira@example.com\nSubject: Review\n\n${OLD}`;
  const text = `${reason}Received: by mx\n\twith ESMTP\nX-Spam: no\n${kept}`;
  assert.equal(shape(text, "Undelivered Mail Returned to Sender"), reason + kept);
  assert.equal(shape(text, "Why did this bounce?"), text);
});

Deno.test("history goes under the rarer kinds of head and quote mark", () => {
  const histories = [
    `Mira Holt <mira@example.com> on 03/04/2025 09:12:00 AM\n\nTo: Jon\ncc:\nSubject: Review\n\n${OLD}`,
    `  Mira Holt\n  <mira@exam    To: Jon\n  ple.com>      cc:\n                Subject: Review\n  03/04/25 09:12\n\n${OLD}`,
    `Mira Holt/Leeds/Example\n04.03.2025 09:12\n\nAn\nJon\nKopie\n\nThema\nReview\n\n${OLD}`,
    `From: Mira Holt/Leeds/Example\nTo: Jon Reed/York/Example\nDate: 04/03/2025 09:12\nSubject: Review\n\n${OLD}`,
    `2025/3/4 Mira Holt <\nmira@example.com>\n\n> ${OLD}`,
    `Mira Holt wrote:\n: ${OLD}\n:\n: Mira`,
    `Mira Holt said:\nMira> ${OLD}`,
    `> ok\n>\n> On 4 Mar 2025, at 09:12, Mira <mira@example.com> wrote:\n> ${OLD}`,
    `On 4 Mar 2025, Mira wrote:\n> ${OLD} It would suit the people who come down from\nYork\n> on the early train.`,
  ];
  assert.deepEqual(histories.filter((history) => shape(`${MESSAGE}\n\n${history}`) !== MESSAGE), []);
});

Deno.test("tables, prompts and memos are not history", () => {
  const endings = [
    "| Day | Room |\n| Friday | 4 |",
    "mysql> select 1\nmysql> quit",
    "To: all staff\ncc: Mira\nSubject: Parking\n\nThe yard is shut.",
    "Section 4 said:\n> Rent is due on the first.",
  ];
  assert.deepEqual(endings.filter((ending) => shape(`${MESSAGE}\n\n${ending}`) !== `${MESSAGE}\n\n${ending}`), []);
});

Deno.test("Yahoo's slogan and a quotation by Gnus go", () => {
  const additions = [
    "Yahoo Mail: Search, Organize, Conquer",
    '>>>>> "MH" == Mira Holt <mira@example.com> writes:\n\n    MH> Can you come?\n    MH> It is urgent.',
  ];
  for (const added of additions) {
    assert.equal(shapeMessage({ subject: "Re: Crate", text: `Yes.\n\n${added}` }).body, "Yes.");
  }
});
