import assert from "node:assert/strict";
import { stripQuotedText } from "../../src/mail/quotes/text.ts";

const ANSWER = "Friday works for me.";
const OLD = "Shall we move the review?";

function strip(text: string, subject = "Re: Review"): string {
  return stripQuotedText(text, subject).text;
}

function assertKept(text: string, subject = "Re: Review"): void {
  assert.deepEqual(stripQuotedText(text, subject), { text, removed: [] });
}

const ATTRIBUTIONS = [
  "On Tue, 4 Mar 2025 at 09:12, Mira Holt <mira@example.com> wrote:",
  "On Tue, Mar 4, 2025 at 9:12\u202fAM Mira Holt <\nmira@example.com> wrote:",
  "On Tue, Mar 4, 2025 at 9:12 AM Mira Holt <mira@example.com\n> wrote:",
  "On Tuesday, March 4th, 2025 at 09:12, Mira Holt\nof the Planning Office <mira@example.com>\nwrote:",
  "Mira Holt wrote on 04/03/2025 09:12:",
  "---- On Tue, 04 Mar 2025 09:12:00 +0100 Mira Holt <mira@example.com> wrote ---",
  "In a message dated 3/4/2025 9:12:00 AM Eastern Standard Time, mira@example.com writes:",
  "2025-03-04 9:12 GMT+01:00 Mira Holt <mira@example.com>:",
  "Am Di., 4. März 2025 um 09:12 Uhr schrieb Mira Holt <mira@example.com>:",
  "Mira Holt <mira@example.com> schrieb am Di., 4. März 2025, 09:12:",
  "Mira Holt <mira@example.com> hat am 04.03.2025 09:12 CET geschrieben:",
  "Le 4 mars 2025 à 09:12, Mira Holt a écrit\u00a0:",
  "El mar, 4 mar 2025 a las 9:12, Mira Holt (<mira@example.com>) escribió:",
  "Mira Holt <mira@example.com> escreveu (terça, 4/03/2025 à(s) 09:12):",
  "Il giorno mar 4 mar 2025 alle ore 09:12 Mira Holt <mira@example.com> ha scritto:",
  "Op 4 mrt 2025 om 09:12 heeft Mira Holt <mira@example.com> het volgende geschreven:",
  "Den tis 4 mars 2025 kl 09:12 skrev Mira Holt <mira@example.com>:",
  "wt., 4 mar 2025 o 09:12 Mira Holt <mira@example.com> napisał(a):",
  "Wiadomość napisana przez Mira Holt <mira@example.com> w dniu 04.03.2025, o godz. 09:12:",
  "út 4. 3. 2025 v 9:12 odesílatel Mira Holt <mira@example.com> napsal:",
  "Mira Holt <mira@example.com> ezt írta (időpont: 2025. márc. 4., K, 9:12):",
  "În mar., 4 mar. 2025 la 09:12, Mira Holt <mira@example.com> a scris:",
  "Στις Τρί 4 Μαρ 2025 στις 9:12 π.μ., ο/η Mira Holt <mira@example.com> έγραψε:",
  "вт, 4 мар. 2025 г. в 09:12, Мира Холт <mira@example.com>:",
  "4 марта 2025 г., в 09:12, Мира Холт <mira@example.com> написал(а):",
  "Mira Holt <mira@example.com>, 4 Mar 2025 Sal, 09:12 tarihinde şunu yazdı:",
  "\u202bفي الثلاثاء، ٤ مارس ٢٠٢٥ في ٩:١٢ ص تمت كتابة ما يلي بواسطة \u202aMira\u202c\u200f <\u202amira@example.com\u202c\u200f>:\u202c",
  "\u202bבתאריך יום ג׳, 4 במרץ 2025 ב-9:12 מאת \u202aMira Holt\u202c\u200f <\u202amira@example.com\u202c\u200f>:\u202c",
  "मंगल, 4 मार्च 2025 को 9:12 am बजे को Mira Holt <mira@example.com> ने लिखा:",
  "Mira Holt <mira@example.com> 于2025年3月4日周二 09:12写道：",
  "在 2025年3月4日，09:12，Mira Holt <mira@example.com> 写道：",
  "2025年3月4日(火) 9:12 Mira Holt <mira@example.com>:",
  "2025/03/04 9:12、Mira Holt <mira@example.com>のメール:",
  "2025년 3월 4일 (화) 오전 9:12, Mira Holt <mira@example.com>님이 작성:",
  "Vào Th 3, 4 thg 3, 2025 vào lúc 09:12 Mira Holt <mira@example.com> đã viết:",
  "Pada Sel, 4 Mar 2025 pukul 09.12 Mira Holt <mira@example.com> menulis:",
  "ในวันที่ อ. 4 มี.ค. 2025 เวลา 09:12 Mira Holt <mira@example.com> เขียนว่า:",
];

Deno.test("an attribution goes with its history, marked or not, with either line ending", () => {
  const failed = ATTRIBUTIONS.filter((attribution) =>
    [`\n\n${attribution}\n> ${OLD}\n`, `\n${attribution}\n\n${OLD}\n`].some((history) =>
      strip(ANSWER + history, "") !== ANSWER || strip(ANSWER + history.replaceAll("\n", "\r\n")) !== ANSWER
    )
  );
  assert.deepEqual(failed, []);
});

Deno.test("an attribution with no date counts only above quote marks", () => {
  for (const line of ["Mira Holt wrote:", "Mira <mira@example.com> writes:", "Quoting Mira <mira@example.com>:"]) {
    assert.equal(strip(`${ANSWER}\n\n${line}\n> ${OLD}`, ""), ANSWER);
    assertKept(`${ANSWER}\n\n${line}\n${OLD}`);
  }
});

Deno.test("the sender's last line is not taken for the start of a wrapped attribution", () => {
  for (const last of ["On Friday at 10 then", "See you in 2026", "2025 was a good year", "Thanks, Mira"]) {
    assert.equal(strip(`${last}\n${ATTRIBUTIONS[0]}\n> ${OLD}`), last);
    assert.equal(strip(`${last}\nMira Holt wrote:\n> ${OLD}`), last);
  }
});

Deno.test("a header block goes with the mail under it", () => {
  const blocks = [
    "From: Mira Holt\nSent: 04 March 2025 09:12\nTo: Jon\nSubject: Review",
    "________________\nDe: Mira <mira@example.com>\nEnviado: martes, 4 de marzo de 2025 9:12\nPara: Jon\nAsunto: Review",
    "Kimden: Mira <mira@example.com>\nGönderildi: 4 Mart 2025 Salı 09:12\nKime: Jon\nKonu: Review",
    "发件人：Mira <mira@example.com>\n发送时间：2025年3月4日 9:12\n收件人：Jon\n主　题：Review",
    "差出人: Mira <mira@example.com>\n送信日時: 2025年3月4日 9:12\n宛先: Jon\n件名: Review",
    "보낸 사람: Mira <mira@example.com>\n보낸 날짜: 2025년 3월 4일 오전 9:12\n받는 사람: Jon\n제목: Review",
    "من: Mira <mira@example.com>\nتم الإرسال: 04 مارس 2025 09:12\nإلى: Jon\nالموضوع: Review",
    "-------- Original message --------From: Mira <mira@example.com> Date: 3/4/25 9:12 AM To: Jon Subject: Review",
    "------------------ 原始邮件 ------------------",
    "##- Please type your reply above this line -##",
    ">>> Mira Holt <mira@example.com> 3/4/2025 9:12 AM >>>",
  ];
  assert.deepEqual(blocks.filter((block) => strip(`${ANSWER}\n\n${block}\n\n${OLD}`) !== ANSWER), []);
});

Deno.test("inline and bottom-posted answers stay", () => {
  const attribution = ATTRIBUTIONS[0];
  assertKept(`${attribution}\n> ${OLD}\n\n${ANSWER}`);
  assertKept(`Hi Mira,\n\n${attribution}\n> ${OLD}\nyes\n> And lunch?\nno`);
  assertKept(
    `Thanks.\n\n-----Original Message-----\nFrom: mira@example.com\nSent: 4 March 2025 09:12\n\n> ${OLD}\n\n${ANSWER}`,
  );
  assertKept(
    `My answers are inline.\n\nFrom: Mira\nSent: 4 March 2025 09:12\nSubject: Review\n\n${OLD}\n[Jon] ${ANSWER}`,
  );
  assertKept(`Hi.\n\n------- Original Message -------\n${attribution}\n\n> ${OLD}\n\n${ANSWER}`);
  assert.match(strip(`Hi\nSure. ${attribution}\n> ${OLD}`), /Sure/);
  assertKept(`Hello Mira,\n\n${attribution}\n\n${OLD}\n\n${ANSWER}`);
  assertKept(`Good idea.\n\n${attribution}\nMH> ${OLD}\n\n${ANSWER}`);
  assertKept(`Good idea.\n\n${attribution}\n| ${OLD}\n| Or not?\n\n${ANSWER}`);
  assertKept(`Good idea.\n\n${attribution}\n> ${OLD}\n\nP.S. Bring the keys.`);
});

Deno.test("only the quotation under the last inline answer goes", () => {
  const inline = `${ATTRIBUTIONS[0]}\n> ${OLD}\n\n${ANSWER}`;
  assert.equal(strip(`${inline}\n\n> Regards,\n> Mira`, ""), inline);
});

Deno.test("quoted prose with no attribution goes from a reply", () => {
  assert.equal(strip(`${ANSWER}\n\n> ${OLD}`), ANSWER);
});

Deno.test("a list footer or a sign-off under the history does not save it", () => {
  for (const closing of ["____________\nplanning mailing list", "Regards,\nJon Reed"]) {
    assert.equal(strip(`${ANSWER}\n\n${ATTRIBUTIONS[0]}\n> ${OLD}\n\n${closing}`), `${ANSWER}\n\n${closing}`);
  }
});

Deno.test("a forward stays, also where only the subject says so", () => {
  const mail =
    `From: Mira <mira@example.com>\nSent: 4 March 2025 09:12\nTo: Jon\nSubject: Review\n\n${OLD}\n\n-- \nMira`;
  for (
    const prefix of [
      "Fwd:",
      "FW:",
      "[team] Fw:",
      "WG:",
      "TR :",
      "RV:",
      "ENC:",
      "I:",
      "VB:",
      "PD:",
      "İLT:",
      "转发：",
      "전달:",
    ]
  ) {
    assertKept(`FYI\n\n${mail}`, `${prefix} Re: Review`);
  }
  for (const line of ["Begin forwarded message:", "---- Mensaje reenviado ----", "-------- 転送メッセージ --------"]) {
    assertKept(`FYI\n\n${line}\n${mail}\n\n${ATTRIBUTIONS[0]}\n> Older still`);
  }
  assert.equal(strip(`${ANSWER}\n\n${mail}`, "Re: Fwd: Review"), ANSWER);
});

Deno.test("VS: is a forward in Norwegian and a reply in Finnish", () => {
  assertKept(`Se her\n\nFra: Mira\nSendt: 4. mars 2025 09:12\nTil: Jon\nEmne: Møte\n\n${OLD}`, "VS: Møte");
  const finnish = "Lähettäjä: Mira\nLähetetty: 4. maaliskuuta 2025 9.12\nVastaanottaja: Jon\nAihe: Kokous";
  assert.equal(strip(`Sopii\n\n${finnish}\n\n${OLD}`, "VS: Kokous"), "Sopii");
});

Deno.test("text that only resembles history stays", () => {
  assertKept("Your trip\n\nFrom: Oslo\nTo: Bergen\nDate: 4 March 2025 09:12\n\nSeat 14A");
  assertKept(
    "New enquiry\n\nFrom: Mira <mira@example.com>\nDate: 4 March 2025 09:12\nSubject: Prices\n\nHow much?",
    "Form",
  );
  assertKept("It bounced.\n\nReceived: by mx\nFrom: a@example.com\nDate: 4 Mar 2025 09:12\nSubject: Hi\n\nAny idea?");
  assertKept("Some context.\n\nOn 4 March 2025 the inspector wrote:\n\nThe roof must be replaced.");
  assertKept("Some context.\n\nOn 4 March 2025 at 09:12 we saw these errors:\n\ndisk full");
  assertKept("Agenda\n\nTuesday 4 March 2025, 09:12 with Mira <mira@example.com>:\n\nBudget");
  assertKept("The contract says:\n\n> Rent is due on the first.");
  assertKept("Here is what the vendor wrote:\n\n> We ship in May.");
  assertKept("Try this\n\n>>> import os\n>>> os.getcwd()");
  assertKept("It differs\n\n3c3\n< red\n---\n> blue");
  assertKept("It prints\n\n> app@1.0.0 build\n> tsc");
  assertKept("Prices\n\n>5 boxes: 10% off");
  assertKept("Your transfer\n\nFrom: Checking\nTo: Savings\nDate: 4 March 2025 09:12\nSubject: Rent\n\nAmount 500");
  assertKept("Run it\n\n```\n> build\n```");
  assertKept("A thought for today\n\n> Less is more.", "Morning");
});

Deno.test("a body is never stripped to nothing", () => {
  assertKept(`${ATTRIBUTIONS[0]}\n> ${OLD}`);
  assertKept("Sent from my iPhone");
  assertKept("-- \nJon Reed");
  assert.match(strip(`Sent from my iPhone\n\n${ATTRIBUTIONS[0]}\n> ${OLD}`), /move the review/);
});

Deno.test("an attribution that ends in its date goes with its quotation", () => {
  assert.equal(strip(`${ANSWER}\n\nQuoting Mira Holt (2025-03-04 09:12:00)\n> ${OLD}`), ANSWER);
});

Deno.test("a notification keeps the comment that it reports, and a bounce the mail that it returns", () => {
  assertKept(`You have a new comment.\n\nMira Holt wrote:\n> ${OLD}`, "Mira mentioned you");
  assertKept(
    `Delivery failed.\n\n----- Original message -----\n\nTo: jon@example.com\n\n${OLD}`,
    "Undeliverable: Review",
  );
});

Deno.test("an answer stays under lines that are quoted with an unusual mark", () => {
  for (const mark of [")", "}", "%", "|"]) assertKept(`Hello.\n\n${ATTRIBUTIONS[0]}\n${mark} ${OLD}\n\n${ANSWER}`);
});

Deno.test("a help desk's cut line opens history however it names the line", () => {
  for (const cut of ["--- Write above, and keep this line ---", "## Type your answer above the line ##"]) {
    assert.equal(strip(`${ANSWER}\n\n${cut}\n${OLD}`), ANSWER);
    assert.equal(strip(`${ANSWER}\n\n> ${cut}\n> ${OLD}`), ANSWER);
  }
  assertKept(`${ANSWER}\n\n--- Type sizes above the line limit are listed next ---\nTwelve and fourteen.`);
});
