// Loading the code that reads mail, and its first run, take a fifth of a second. A first digest waits longer than that
// for its server, so a step of this is done in each wait.
import { estimateTokens } from "../../../context/tokens.ts";
import { localReader } from "../../../files/mod.ts";
import { cutMiddle } from "../../../support/cut.ts";
import { parseHeaders } from "../headers.ts";

const TEXT =
  "Hello,\n\nThe order is ready: https://example.com/order\n\nRegards\n\nOn Monday, you wrote:\n> Is it ready?";
const ROW =
  `<tr><td style="font:14px Arial;color:#222;padding:4px"><p>${TEXT}</p><a href="https://example.com">Open</a></td></tr>`;
const HEADERS = "From: Shop <shop@example.com>\r\nTo: you@example.com\r\nSubject: Order\r\n\r\n";

function shape(mail: { text?: string; html?: string }): Promise<unknown> {
  return localReader.body({ mail, attachments: [], inserts: [] }, { shortenUrls: true });
}

const STEPS: (() => unknown)[] = [
  () => import("../../../files/body.ts"),
  () => shape({ text: TEXT }),
  () => shape({ html: `<style>p{margin:0}</style><table>${ROW}</table>` }),
  () => parseHeaders(new TextEncoder().encode(HEADERS)).then(() => estimateTokens(cutMiddle(TEXT, TEXT.length / 2))),
  async () => (await import("../../../mail/secrets/mod.ts")).holdsSignInSecret({ subject: "Order", body: TEXT }),
];

let isBusy = false;

/** Takes the next step, if one is left, once the command that was just given has gone out. */
export function warmUp(): void {
  const step = isBusy ? undefined : STEPS.shift();
  if (!step) return;
  isBusy = true;
  // Whatever fails here will fail again, and be reported, when a mail is read.
  setTimeout(() => Promise.try(step).catch(() => {}).finally(() => isBusy = false), 1);
}
