import type { Incoming } from "../../src/sandbox/rows.ts";
import { LATER_MAIL, QUESTION } from "../../src/sandbox/seed_mail.ts";

const items = [["Desk lamp", "39.00"], ["Paper, 5 reams", "24.50"], ["Toner TN-2420", "71.90"], ["Shipping", "4.95"]];

/** The standard mailbox for the token budget: the sandbox's five mails, and five longer ones. */
export const TEN_MAILS: Incoming[] = [QUESTION, ...LATER_MAIL, {
  fromEmail: "receipts@shop.example",
  fromName: "Stationery Shop",
  subject: "Receipt for order #A-20931",
  htmlBody: `<h2>Thank you for your order</h2><p>We have charged the card ending in 4417. The parcel should reach you
    within three working days.</p><table border="1"><tr><th>Item</th><th>EUR</th></tr>
    ${items.map(([item, price]) => `<tr><td>${item}</td><td>${price}</td></tr>`).join("")}</table>
    <p><a href="https://click.shop.example/t/eyJvcmRlciI6IkEtMjA5MzEiLCJ1IjoiOWYzYzdiMjEifQ?utm_source=receipt&amp;utm_medium=email&amp;sig=7c1f9a0be44d">Track
    the parcel</a></p><p style="color:#888;font-size:11px">Returns are free for 30 days. Prices include VAT.</p>`,
  files: [{ filename: "receipt-A-20931.pdf", contentType: "application/pdf", bytes: new Uint8Array(48_211) }],
}, {
  fromEmail: "ci@builds.example",
  fromName: "Build Service",
  subject: "[storefront] Run failed: deploy on main (9f3c7b2)",
  textBody:
    `The deploy job failed after 4 minutes.\n\n  TypeError: Cannot read properties of undefined (reading 'price')
    at total (src/cart/total.ts:41:18)\n    at checkout (src/routes/checkout.ts:112:9)\n
See the whole log: https://builds.example/storefront/runs/8841207733/jobs/24419906512
You get this mail because you pushed the commit. Change that under Settings, Notifications.`,
}, {
  fromEmail: "lettings@harbour.example",
  fromName: "Harbour Lettings",
  subject: "Renewal of the lease for unit 12",
  textBody:
    `Good morning,\n\nThe lease for unit 12 ends on 31 March, and we would be glad to renew it for two more years.
The rent would rise by three percent in the second year and stay as it is in the first. The service charge now covers
the loading bay, which was billed separately before, so your total should fall a little.\n
We also plan to replace the roof lights in May. The work should take a week, and the contractor will need access from
eight each morning. If that clashes with a busy period, tell us and we will try to move it.\n
Could you let us know by the 15th whether you wish to renew? We can then send the papers for signing.\n\nKind regards`,
}, {
  fromEmail: "empfang@praxis.example",
  fromName: "Praxis am Markt",
  subject: "Terminbestätigung für Dienstag",
  textBody:
    `Guten Tag,\n\nhiermit bestätigen wir Ihren Termin am Dienstag um 14:30 Uhr. Bitte bringen Sie Ihre Versichertenkarte
und vorhandene Befunde mit. Falls Sie verhindert sind, sagen Sie bitte mindestens 24 Stunden vorher ab.\n\nFreundliche Grüße`,
}, {
  fromEmail: "support@hosting.example",
  fromName: "Hosting Support",
  subject: "Re: [Ticket 55102] Slow responses since Monday",
  htmlBody:
    `<div dir="ltr"><p>Thanks for the traces. The slow requests all went through one database replica, whose disk
    was close to full. We have replaced it, and response times have been back to normal since 11:40 UTC.</p><p>To stop it
    happening again we have lowered the alert threshold and will move your account to the new storage next week. There is
    nothing that you need to do, and there will be no downtime.</p><p>May we close this ticket?</p></div>
    <div class="gmail_quote"><div class="gmail_attr">On Tue, 3 Mar 2026 at 09:02, Sandbox &lt;inbox@sandbox.test&gt;
    wrote:</div><blockquote class="gmail_quote">Pages have taken over five seconds since Monday.</blockquote></div>`,
}];
