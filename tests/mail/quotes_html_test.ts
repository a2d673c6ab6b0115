import assert from "node:assert/strict";
import type { Element } from "../../src/mail/dom.ts";
import { parseHtml } from "../../src/mail/parse.ts";
import { stripQuotedHtml } from "../../src/mail/quotes/html.ts";

const ANSWER = "Friday works for me.";
const OLD = "Shall we move the review?";
const WROTE = 'On 4 Mar 2025, at 09:12, Mira &lt;<a href="mailto:mira@example.com">mira@example.com</a>&gt; wrote:';
const HEADER = "<b>From:</b> Mira<br><b>Sent:</b> 4 March 2025 09:12<br><b>To:</b> Jon<br><b>Subject:</b> Review";

function stripped(html: string, subject = "Re: Review"): Element {
  const body = parseHtml(html).body!;
  stripQuotedHtml(body, subject);
  return body;
}

function assertKept(html: string, subject = "Re: Review"): void {
  assert.equal(stripped(html, subject).textContent, parseHtml(html).body!.textContent);
}

const HISTORY_BY_CLIENT: Record<string, string> = {
  "Gmail": `<div class="gmail_quote"><div class="gmail_attr">${WROTE}<br></div><blockquote class="gmail_quote">${OLD}`,
  "Apple Mail": `<div><br><blockquote type="cite"><div>${WROTE}</div><br><div>${OLD}</div></blockquote></div>`,
  "Thunderbird":
    `<div class="moz-cite-prefix">${WROTE}<br></div><blockquote type="cite"><pre>${OLD}\n</pre></blockquote>`,
  "Outlook desktop": `<div style="border-top:solid"><p class="MsoNormal">${HEADER}</p></div><p>${OLD}</p>`,
  "Outlook with an indent": `<p>${HEADER}</p><blockquote>${OLD}</blockquote><p>Mira</p>`,
  "Outlook web": `<div id="appendonsend"></div><hr><div id="x_divRplyFwdMsg">Oddi wrth: Mira</div><div>${OLD}</div>`,
  "Outlook mobile": `<div>Get <a href="https://example.com">Outlook for iOS</a></div><hr><div>${HEADER}</div>${OLD}`,
  "Yahoo": `<div class="ydp1yahoo_quoted"><div><div>${WROTE}</div><div><br></div><div>${OLD}</div></div></div>`,
  "Proton": `<div class="protonmail_quote">${WROTE}<br><blockquote class="protonmail_quote">${OLD}</blockquote></div>`,
  "Zoho": `<div class="zmail_extra">---- ${WROTE.slice(0, -1)} ---<blockquote id="blockquote_zmail">${OLD}`,
  "Samsung": `<div>-------- Original message --------</div><div>From: Mira</div><div>Date: 3/4/25</div>${OLD}`,
  "a table of headers":
    `<table><tr><th>From:<td>mira@example.com<tr><th>Date:<td>4 Mar 2025 09:12<tr><th>To:<td>Jon</table>${OLD}`,
  "typed quote marks": `${WROTE}<br>&gt; ${OLD}<br>&gt; Mira`,
};

Deno.test("trailing history goes, whichever client wrote it", () => {
  for (const [client, history] of Object.entries(HISTORY_BY_CLIENT)) {
    for (const subject of ["Re: Review", ""]) {
      assert.equal(stripped(`<div>${ANSWER}</div>${history}`, subject).textContent, ANSWER, client);
    }
  }
});

Deno.test("the same markup stays under a forward's subject, or with no new text", () => {
  for (const [client, history] of Object.entries(HISTORY_BY_CLIENT)) {
    assert.ok(stripped(`<div>${ANSWER}</div>${history}`, "Fwd: Review").textContent.includes(OLD), client);
    assert.ok(stripped(history).textContent.includes(OLD), client);
  }
});

Deno.test("history takes its images along, and says what went", () => {
  const body = parseHtml(
    `<p>${ANSWER}<img src="new.png"></p>-- <br>Jon<p>${WROTE}</p><blockquote><p><img src="old.png"></p>${OLD}</blockquote>`,
  ).body!;
  assert.deepEqual(stripQuotedHtml(body, ""), ["quoted_history", "signature"]);
  assert.equal(body.textContent, ANSWER);
  assert.equal(body.lastChild!.lastChild!.getAttribute("src"), "new.png");
});

Deno.test("answers inside a client's quote container stay", () => {
  const quote = `<blockquote class="gmail_quote">${OLD}</blockquote>`;
  assertKept(`<div>Hi</div><div class="gmail_quote">${WROTE}${quote}<div>${ANSWER}</div>${quote}<div>Yes</div></div>`);
  const typedInPrefix = `<div class="moz-cite-prefix">${ANSWER}<br>${WROTE}<br></div><blockquote type="cite">${OLD}`;
  assert.equal(stripped(typedInPrefix).textContent, ANSWER);
});

Deno.test("a quotation that the sender chose stays", () => {
  assertKept("<p>A reader says</p><blockquote>Best tea in town.</blockquote>");
  assertKept('<div>The lease says:</div><blockquote class="gmail_quote">Rent is due on the first.</blockquote>');
  assertKept(
    `<div>FYI</div><blockquote type="cite"><div>Begin forwarded message:</div>${HEADER}<p>${OLD}</blockquote>`,
  );
});

Deno.test("a marked signature goes, unless the message was typed into it", () => {
  const signature = '<div class="gmail_signature"><div>Jon Reed</div><div>Head of Stores</div></div>';
  assert.equal(stripped(`<div>${ANSWER}</div>${signature}`).textContent, ANSWER);
  assert.equal(stripped(`${ANSWER}<pre class="moz-signature">-- \nJon Reed</pre>`).textContent, ANSWER);
  assertKept(`<div>Hi Mira</div><div id="Signature"><div>I can come over on Friday.</div><div>Jon</div></div>`);
  assertKept(`<div>Hi Mira</div><div class="gmail_signature">Come at five</div>`);
});

Deno.test("dashes in a table cell or in code are no delimiter", () => {
  assertKept("<table><tr><td><p>Discount</p></td><td><p>--</p></td></tr><tr><td>Total</td><td>12.00</td></tr></table>");
  assertKept("<p>Output</p><pre>one\n--\ntwo\n&gt; three</pre>");
});

Deno.test("a plain-text mail wrapped in <pre> is cut inside its text", () => {
  const body = stripped(`<pre>${ANSWER}\n\nOn 4 Mar 2025 09:12, Mira wrote:\n&gt; ${OLD}\n</pre>`);
  assert.equal(body.textContent.trim(), ANSWER);
});
