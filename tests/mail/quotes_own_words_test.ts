import assert from "node:assert/strict";
import { shapeMessage } from "../../src/mail/mod.ts";

const OLD = "The crate came with a crushed corner.";
const HEADER = "From: Mira <mira@example.com>\nSent: 4 March 2025 09:12\nTo: Jon Reed\nSubject: Crate";
const HISTORIES = [`${HEADER}\n\n${OLD}`, `On 4 Mar 2025, at 09:12, Mira <mira@example.com> wrote:\n> ${OLD}`];

const fromText = (text: string): string => shapeMessage({ subject: "RE: Crate", text }).body;
const fromHtml = (html: string): string => shapeMessage({ subject: "RE: Crate", html }).body;
const inOutlook = (earlier: string, own = "<p>Thanks, noted.</p>"): string =>
  fromHtml(`${own}<p>${HEADER.replace("<", "&lt;").replaceAll("\n", "<br>")}</p>${earlier}`);
const red = (text: string): string => `<span style="color:#c00000">${text}</span>`;

Deno.test("what is typed under a signature stays, and the signature goes", () => {
  const afterthoughts = [
    "\nThe door code is 4471.",
    "\nBring cash.",
    "\ncall me when you get to the gate",
    "\nDid Mira pay?",
    "Oh, and the gate is shut",
    "Could you bring the key?",
  ];
  for (const typed of afterthoughts) {
    const body = fromText(`See you.\n\n-- \nJon Reed\nStores\n${typed}`);
    assert.equal(body, `See you.\n\n${typed.trim()}`);
  }
  const signature = '<div class="gmail_signature">Jon Reed<br>Stores</div>';
  assert.equal(fromHtml(`<div>See you.</div>-- <br>${signature}<div>Code 4471</div>`), "See you.\nCode 4471");
});

Deno.test("the later paragraphs of a signature go with it", () => {
  const paragraphs = [
    "Head of Stores\nExample Ltd.",
    "Visit us at https://example.com",
    '"It is never too late to count the stock."',
    "All that is not saved will be lost.\n-- Anon",
    "Please consider the environment before printing.",
  ];
  for (const more of paragraphs) assert.equal(fromText(`See you.\n\n-- \nJon Reed\n\n${more}`), "See you.", more);
});

Deno.test("history stays when the new text points to it or hands it on", () => {
  const texts = [
    "Bo, see below.",
    "Could you look at the request\nbelow and call her?",
    "Please deal with the below.\n\nThanks,\nJon Reed\nHead of Stores\n+44 20 7946 0000",
    "Looping in Bo.",
    "Adding Bo Lind, who runs the depot.",
    "I've added Bo to this thread.",
    "+Bo",
    "Added Bo.",
    "Adding the depot team.",
    "FYI",
    "My answers are in red.",
    "Hallo Bo, siehe unten.",
    "Je mets Bo en copie.",
    "Bo, can you call her?",
    "@Lind any idea?",
    "Passing this on to the depot.",
    "Bo in cc.",
    "My replies are under each question.",
    "Rispondo nel testo.",
  ];
  for (const history of HISTORIES) {
    assert.deepEqual(texts.filter((text) => !fromText(`${text}\n\n${history}`).includes(OLD)), []);
  }
});

Deno.test("history goes when such words mean something else", () => {
  const texts = [
    "Please keep it below 5 kg.",
    "We can see that it is below budget.",
    "See the times below:\n\nMonday 9\nTuesday 10",
    "Please find the steps below.\n\n1. Open it\n2. Count",
    "Please use the link below\n\nhttps://example.com/claim",
    "Adding Linux support takes a week.",
    "We are bringing in the stock today.",
    "FYI, I have paid.",
    "+1",
    "Mira, can you send a photo?",
    "Thanks, please send a photo.",
    "Thanks for the comments in your mail.",
    "Paid.\n\n-- \nJon\nSee the map below.",
  ];
  for (const history of HISTORIES) {
    assert.deepEqual(texts.filter((text) => fromText(`${text}\n\n${history}`).includes(OLD)), []);
  }
});

Deno.test("answers that are tagged with the sender's name keep the history that they are in", () => {
  for (const tag of ["[Jon]", "[JR]:", "<Jon Reed>", "*[Reed, Jon]*"]) {
    assert.match(fromText(`Thanks.\n\n${HEADER}\n\n${OLD}\n${tag} We will replace it.`), /replace it/, tag);
  }
  assert.equal(fromText(`Thanks.\n\n${HEADER}\n\n[External] ${OLD}\n[INFO] sent`), "Thanks.");
});

Deno.test("an arrow or a label under a question is an answer", () => {
  for (const label of ["Jon:", "JR -", "(Jon)", "-->", ">>", "Answer:"]) {
    assert.match(fromText(`Thanks.\n\n${HEADER}\n\nCan you come?\n${label} Not before May.`), /before May/, label);
  }
  assert.equal(fromText(`Thanks.\n\n${HEADER}\n\nJon: ${OLD}\n--> It leaks.\nWhy?\nNote: it was wet.`), "Thanks.");
});

Deno.test("a message stays where it looks like an addition", () => {
  const texts = [
    "Hi Mira,\n\n-- \nWe will replace it.\nJon",
    "Sorry.\n\nSent from my iPhone. Will Replace It",
    "Sorry.\n\nThis email is confidential and you got it in error, so notify us and we will replace it for the " +
    "intended recipient.\n\nRegards,\nJon",
  ];
  for (const text of texts) assert.equal(fromText(text), text);
});

Deno.test("an original message under a subject of its own is a forward", () => {
  const text = `One for you.\n\n-----Original Message-----\n${HEADER}\n\n${OLD}`;
  assert.equal(shapeMessage({ subject: "A new claim", text }).body, text);
  assert.equal(shapeMessage({ subject: "[Claims] Crate", text }).body, "One for you.");
});

Deno.test("answers in another colour keep the history that they are in, and are set in bold", () => {
  const mails = {
    [`<p>${OLD} ${red("We will replace it.")}</p>`]: "We will replace it.",
    [`<p>Can you come?</p><p><font color="blue">Yes</font></p>`]: "Yes",
    [`<ul><li>Two ropes ${red("– sold out")}<li>One hook</ul>`]: "– sold out",
    [`<p>${OLD} <span style="background:yellow">We will replace it.</span></p>`]: "We will replace it.",
    [`<style>.mine{color:green}</style><p>${OLD}</p><p class="mine">We will replace it.</p>`]: "We will replace it.",
    [`<p>Date of delivery: ${red("12 May")}</p><p>${OLD}</p>`]: "12 May",
    [`<p>箱が壊れていました。</p><p>${red("交換します。")}</p>`]: "交換します。",
    [`<p>${OLD}</p><p>Thanks!</p><p>Can you come?</p><p>${red("Not before May.")}</p>`]: "Not before May.",
    [`<table role="presentation"><tr><td>Can you come? ${red("Not before May.")}</table>`]: "Not before May.",
    [`<p>Can you come? ${red("No")} And Bo?</p>`]: "No",
    [`<div style="color:#1f497d"><p>${OLD}</p><p style="color:black">We will replace it.</div>`]: "We will replace it.",
  };
  for (const [earlier, answer] of Object.entries(mails)) {
    assert.ok(inOutlook(earlier).includes(`**${answer}**`), earlier);
  }
  const quoted = `<p>Thanks.</p><p>On 4 Mar 2025, at 09:12, Mira wrote:</p><blockquote type="cite">${OLD} ${
    red("Sorry!")
  }`;
  assert.match(fromHtml(quoted), /Sorry!/);
});

Deno.test("colour that the earlier mail already had is no answer", () => {
  const mails = [
    `<p>${red(OLD)}</p><p>${red("Please send another one.")}</p>`,
    `<p>It must be here by ${red("Friday")} at noon.</p><p>The deadline is ${red("Friday")}</p>`,
    `<p>${OLD} <a href="https://example.com/">See the photo here.</a></p>`,
    `<p>${OLD}</p><p>${red("Mira Holt")}</p><p>${red("Head of Stores")}</p><p>${red("Example Ltd.")}</p>`,
    `<p>Can you send another?</p><p>${red("Mira Holt")}</p><p>Mobile: ${red("+44 20 7946 0000")}</p>`,
    `<p>${OLD}</p><p>Regards,</p><p>Mira</p><p>${red("We move things with care.")}</p>`,
    `<p>${red("CAUTION:")} This email originated from outside the firm.</p><p style="color:navy">${OLD}</p>`,
    `<p>${OLD}</p><p><span style="color:#500050">Please send another one.</span></p>`,
    `<table bgcolor="#eeeeee"><tr><td><p>${OLD}<p>We sell crates.<p>${red("Order two and pay for one.")}</table>`,
    `<p>${OLD}</p><p style="color:gray">Our office is shut on Fridays.</p>`,
    `<p>${OLD}</p><p>From: Bo<br>Sent: 3 March 2025 09:12<br>Subject: Crate</p><p>${red("Here it comes at last.")}`,
  ];
  assert.deepEqual(mails.filter((earlier) => inOutlook(earlier) !== "Thanks, noted."), []);
});

Deno.test("a picture is an answer too", () => {
  assert.equal(inOutlook(`<p>${OLD}</p>`, '<p><img src="cid:a" alt="👍"></p>'), "👍");
  assert.equal(inOutlook(`<p>${OLD}</p>`, '<p><img src="cid:a" alt="The new crate"></p>'), "[Picture: The new crate]");
  const html = `<p><img src="cid:logo"></p><p>On 4 Mar 2025, at 09:12, Mira wrote:</p><blockquote>${OLD}</blockquote>`;
  assert.match(shapeMessage({ subject: "New comment", html }).body, /crushed corner/);
});
