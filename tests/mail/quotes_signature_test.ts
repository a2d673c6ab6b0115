import assert from "node:assert/strict";
import { stripQuotedText } from "../../src/mail/quotes/text.ts";

const MESSAGE = "The parcel arrived today.";

function strip(ending: string): string {
  return stripQuotedText(`${MESSAGE}\n\n${ending}`, "Parcel").text;
}

Deno.test("a delimited signature goes, with or without the trailing space", () => {
  for (const delimiter of ["-- \n", "--\n", "-- \r\n", "--\r\n", "--\u00a0\n"]) {
    const result = stripQuotedText(`${MESSAGE}\n${delimiter}Jon Reed\nHead of Stores\n+44 20 7946 0000`, "");
    assert.deepEqual(result, { text: MESSAGE, removed: ["signature"] });
  }
  assert.equal(strip("--\nJon Reed\n\n--\nYou received this because you are on the stores list."), MESSAGE);
  assert.equal(strip("--\nJon Reed <jon@example.com>\nIt is never too late to count the stock again."), MESSAGE);
});

Deno.test("a postscript under a signature stays", () => {
  assert.equal(strip("-- \nJon Reed\n\nP.S. The box was wet."), `${MESSAGE}\n\nP.S. The box was wet.`);
  assert.equal(strip("Sent from my iPad\n\nPS: call me"), `${MESSAGE}\n\nPS: call me`);
});

Deno.test("dashes in code and between sections are no delimiter", () => {
  const endings = [
    "--\n-- Count the parcels\n--\nSELECT count(*) FROM parcels;",
    "-- \nSELECT id\nFROM parcels",
    "-- all parcels\n--\nparcels = load()",
    "stock.txt:3:parcel\n--\nstock.txt:9:parcel",
    "--- a/stock\n+++ b/stock\n@@ -1 +1 @@\n--\n+- parcel",
    "```\n--\nJon\n```",
    "--\nCould you also send the invoice?",
    "--\nInvoice\nThe total was lower than we had agreed on the phone.",
    "Red\n--\nGreen\n--\nBlue",
    "Still missing:\n--\nTape\nLabels",
    "--\n1. Tape\n2. Labels",
  ];
  assert.deepEqual(endings.filter((ending) => strip(ending) !== `${MESSAGE}\n\n${ending}`), []);
});

Deno.test("the line that an app adds goes, in many languages", () => {
  const lines = [
    "Sent from my Samsung Galaxy smartphone.",
    "Sent from my T-Mobile 5G Device",
    "Sent from my phone, please excuse any typos.",
    "Sent from Mail for Windows 10",
    "Sent from Yahoo Mail on Android",
    "Sent with Proton Mail secure email.",
    "Sent via the Samsung Galaxy S9, an AT&T 4G LTE smartphone",
    "Get Outlook for Android<https://example.com/app>",
    "Von meinem iPhone gesendet",
    "Outlook für iOS beziehen",
    "Envoyé de mon iPad",
    "Enviado desde mi iPhone",
    "Enviado do meu smartphone Samsung Galaxy.",
    "Inviato da iPhone",
    "Verstuurd vanaf mijn iPhone",
    "Skickat från min iPhone",
    "Lähetetty iPhonesta",
    "Wysłane z iPhone'a",
    "Odesláno z iPhonu",
    "Az iPhone-omról küldve",
    "iPhone'umdan gönderildi",
    "Отправлено с iPhone",
    "Отправлено из мобильной Почты Mail.ru",
    "Στάλθηκε από το iPhone μου",
    "أُرسلت من الـ iPhone",
    "נשלח מה-iPhone שלי",
    "मेरे iPhone से भेजा गया",
    "发自我的iPhone",
    "從我的iPhone傳送",
    "iPhoneから送信",
    "나의 iPhone에서 보냄",
    "Được gửi từ iPhone của tôi",
    "Dikirim dari iPhone saya",
  ];
  assert.deepEqual(lines.filter((line) => strip(line) !== MESSAGE), []);
});

Deno.test("a sentence that starts like an app's line stays", () => {
  const endings = [
    "Sent from our warehouse in Leeds.",
    "Sent from my iPhone but it bounced.",
    "Sent from my phone on Monday.",
    "Sent the iPhone to Mira.",
    "Sent from Gmail?",
    "Get Outlook working again first.",
    "My footer reads:\nSent from my iPhone",
    "Enviado desde mi oficina ayer.",
  ];
  assert.deepEqual(endings.filter((ending) => strip(ending) !== `${MESSAGE}\n\n${ending}`), []);
});

Deno.test("a signature goes when it opens in bold, or stands under a name signed with dashes", () => {
  assert.equal(strip("--\n* Jon Reed*\nHead of Stores"), MESSAGE);
  assert.equal(strip("-- Jon\n\n-- \nJon Reed\nHead of Stores"), `${MESSAGE}\n\n-- Jon`);
  for (
    const ending of ["--\n* Tape\n* Labels", "-- Parcels\n--\nVACUUM parcels", "-- all parcels\n\n--\nVACUUM parcels"]
  ) {
    assert.equal(strip(ending), `${MESSAGE}\n\n${ending}`);
  }
});
