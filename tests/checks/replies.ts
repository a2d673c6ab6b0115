// Shows a delivered reply and forward in Chromium. Give a folder to save screenshots in: deno task check:replies /tmp/shots
import assert from "node:assert/strict";
import { startWorld } from "../behaviour/world.ts";
import { launchChromium } from "../browser/chromium.ts";

const [shots] = Deno.args;
const env = { POSTERN_SIGNATURE: "Alice Roe\\nRoe & Co, +44 20 7946 0000", POSTERN_TIMEZONE: "Europe/London" };
await using t = await startWorld("own mailbox", { env });
const id = await t.receive({
  from: "Ana Lima <ana@example.com>",
  subject: "Friday",
  html:
    `<h2>The plan</h2><p>Hello Alice,</p><p>Could we meet on <b>Friday</b>? See <a href="https://example.com/plan">the plan</a>.</p>
    <ul><li>Budget</li><li><i>Dates</i></li></ul><p style="display:none">unseen</p>
    <table border="1"><tr><th>Item</th><th>Cost</th></tr><tr><td>Room</td><td>40 EUR</td></tr></table>
    <div>On Monday, Alice wrote:<blockquote type="cite">When suits you?</blockquote></div>`,
});
await t.call("reply_to_message", { id, html: "<p>Hello Ana,</p><p>Friday is <b>fine</b>.</p>" });
await t.call("email_send", { to: "bo@example.com", forwardId: id, text: "Bo, can you come too?" });

await using browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 700, height: 300 } });
const [reply, forward] = await t.left();
for (const [name, mail] of Object.entries({ reply, forward })) {
  await page.setContent(mail!.html!);
  if (shots) await page.screenshot({ path: `${shots}/${name}.png`, fullPage: true });
  const shown = await page.locator("body").innerText();
  assert.match(shown, /Alice Roe\nRoe & Co.*Ana Lima <ana@example.com>.*Could we meet on Friday\?.*When suits you/s);
  assert.doesNotMatch(shown, /unseen|\*/);
  console.log(`The ${name} shows the signature, then the original:\n${mail!.text}`);
}
