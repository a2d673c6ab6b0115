import { INBOX } from "../support/calls.ts";
import { ROOT, toolRequest } from "../support/processes.ts";
import { verdict } from "./load.ts";
import { CAP_MIB, watchedServer } from "./watched.ts";

const WITH_WORKER_MS = 100;

function page(count: number) {
  const rows = Array.from({ length: 5000 }, (_, n) => `<tr><td>Item ${n}</td><td>${n % 97}.50</td></tr>`);
  const mail = { fromEmail: "shop@example.com", subject: "Stock", htmlBody: `<table>${rows.join("")}</table>` };
  return new TextEncoder().encode(
    JSON.stringify(Array.from({ length: count }, (_, n) => ({ ...mail, id: `inb_${n}` }))),
  );
}

/** How long other calls wait while one caller reads 25 mails of 5,000 table rows each. */
export async function heavyDigest() {
  const [one, all] = [page(1), page(25)];
  for (const hasWorker of [false, true]) {
    let listed = one;
    await using server = await watchedServer(
      ({ url }) => url.includes("/messages?") ? new Response(url.includes("offset=0") ? listed : "[]") : undefined,
      hasWorker ? [`--allow-read=${ROOT}src`] : [],
    );
    const read = () => server.send(toolRequest("read_mailbox", { mailbox: INBOX, limit: 25 }));
    // The first reading loads the mail code, and the second is timed.
    await read();
    const oneMail = Math.round((await read()).ms);
    listed = all;
    const digest = read();
    const others = await server.servedDuring(digest);
    const { said, ms } = await digest;
    const shown = new Set(said.match(/inb_\d+/g)).size;
    const peak = await server.peak();
    const most = hasWorker ? WITH_WORKER_MS : oneMail;
    verdict(
      shown > 0 && others.isAllServed && others.slowest <= most && peak < CAP_MIB,
      `a heavy digest ${hasWorker ? "with" : "without"} a Worker showed ${shown} mails in ${Math.round(ms)} ms, and ` +
        `one mail takes ${oneMail} ms; ${others.report}, ${most} ms at most; peak ${peak} MiB`,
    );
  }
}
