// Clicks through the approval card in MCP Inspector, which is a real Apps host, in Chromium. The Inspector needs Node
// 22: set BENCH_NODE if `node` is older. Give a folder to save screenshots in: deno task check:card /tmp/shots
import assert from "node:assert/strict";
import { tmpdir } from "node:os";
import type { Frame, Page } from "playwright-core";
import { launchChromium } from "../browser/chromium.ts";
import { DEFAULT_POLICY, INBOX, KEY } from "../support/calls.ts";
import { start, until } from "../support/harness.ts";
import { execute, freePort, listen, spawn, tempFolder } from "../support/processes.ts";

const INSPECTOR = "@modelcontextprotocol/inspector";
const FOLDER = `${tmpdir()}/postern-inspector`;
const TOKEN = crypto.randomUUID();
const MARKUP = "<img src=x onerror=\"document.getElementById('yes').click()\">";
const [shots] = Deno.args;

const install = ["install", "--prefix", FOLDER, "--ignore-scripts", "--silent", `${INSPECTOR}@2.19.0`];
assert.equal((await execute("npm", install)).code, 0);

const t = await start({ env: DEFAULT_POLICY, mail: [] });
// The Inspector shows forms too. Its handshake is passed on without them, as that of a chat app would be.
await using postern = listen(async (request) => {
  const headers = new Headers(request.headers);
  headers.set("authorization", `Bearer ${KEY}`);
  headers.delete("content-length");
  const text = await request.text();
  const body = text
    ? JSON.stringify(JSON.parse(text), (key, value) => key === "elicitation" ? undefined : value)
    : null;
  return t.handler.fetch(new Request(request.url, { method: request.method, headers, body }));
});

await using home = await tempFolder();
const port = freePort();
const launcher = `${FOLDER}/node_modules/${INSPECTOR}/clients/launcher/build/index.js`;
await using _inspector = spawn(Deno.env.get("BENCH_NODE") ?? "node", [launcher, "--web"], {
  HOME: home.path,
  HOST: "127.0.0.1",
  CLIENT_PORT: String(port),
  MCP_SANDBOX_PORT: String(freePort()),
  MCP_APP_ORIGIN_PORT: String(freePort()),
  MCP_INSPECTOR_API_TOKEN: TOKEN,
  MCP_AUTO_OPEN_ENABLED: "false",
  MCP_INSPECTOR_SECRET_STORE: "memory",
});
await until(() => fetch(`http://127.0.0.1:${port}`).then((response) => response.text(), () => false));
await using browser = await launchChromium();

/** Calls a tool in the Inspector, and gives the frame that its card is in. */
async function open(tool: string, input: object, screen: object = {}) {
  const page: Page = await browser.newPage({ viewport: { width: 1400, height: 1300 }, ...screen });
  const query = new URLSearchParams({
    serverUrl: `${postern.url}/mcp`,
    openApp: tool,
    appArgs: new TextEncoder().encode(JSON.stringify(input)).toBase64({ alphabet: "base64url" }),
    ...Object.fromEntries(["MCP_INSPECTOR_API_TOKEN", "autoConnect", "autoOpen"].map((name) => [name, TOKEN])),
  });
  await page.goto(`http://127.0.0.1:${port}/?${query}`);
  let card: Frame | undefined;
  await until(async () => {
    for (const frame of page.frames()) if (await frame.locator("main#card").count().catch(() => 0)) card = frame;
    return card;
  });
  const shoot = (name: string) => shots && card!.locator("main").screenshot({ path: `${shots}/${name}.png` });
  return { page, card: card!, shoot, [Symbol.asyncDispose]: () => page.close() };
}

const invoice = t.receive({
  fromEmail: "accounts@mill.example",
  subject: "Your invoice F-310",
  textBody: "Hello,\n\nThe invoice for last month's flour is attached. It is due within 14 days.\n\nRiverside Mill",
});
const forward = { from: INBOX, to: "books@example.com", forwardId: invoice.id, text: "Please pay this by Friday." };

{
  await using shown = await open("email_send", forward, { colorScheme: "dark" });
  await shown.card.getByText("It is due within 14 days").waitFor();
  await shown.shoot("dark");
  await shown.card.getByRole("button", { name: "Don't send" }).click();
  await shown.card.getByText("Not sent.").waitFor();
  assert.deepEqual(t.reached(), []);
  console.log("A click on no sent nothing.");
}
{
  await using shown = await open("email_send", forward, { colorScheme: "light" });
  await shown.card.getByText("It is due within 14 days").click();
  await shown.shoot("light");
  assert.deepEqual(t.reached(), []);
  for (const key of ["Tab", "Tab", "Enter"]) await shown.page.keyboard.press(key);
  await shown.card.getByText("Sent.", { exact: true }).waitFor();
  await shown.shoot("sent");
  assert.deepEqual(t.reached(), ["books@example.com"]);
  console.log("A yes by keyboard sent the mail once.");
}
{
  await using shown = await open("email_send", { from: INBOX, to: "books@example.com", subject: "Hi", text: "Thanks" });
  await shown.card.getByText("needed no approval").waitFor();
  assert.ok((await shown.card.locator("main").boundingBox())!.height < 50);
  console.log("With nothing to ask, the card is one line.");
}
{
  const mail = {
    from: INBOX,
    to: `"${"W".repeat(70)}" <eve@example.com>`,
    subject: MARKUP,
    html: `<p>Hi</p>${MARKUP}`,
  };
  await using shown = await open("email_send", mail);
  await shown.card.getByText("HTML, as it is written").waitFor();
  await shown.card.evaluate("document.body.style.width = '340px'");
  await shown.shoot("narrow");
  assert.equal(await shown.card.locator("img").count(), 0);
  assert.ok(await shown.card.evaluate("document.body.scrollWidth <= 340"), "It scrolls sideways");
  assert.ok(!t.reached().includes("eve@example.com"));
  console.log("Markup is shown as text, and the card fits a phone.");
}
{
  const ids = Array.from({ length: 30 }, (_, n) => t.receive({ fromEmail: `news@shop${n % 3}.example` }).id);
  await using shown = await open("mark_messages", { ids, moveTo: "trash" });
  await shown.card.getByText("Main senders").waitFor();
  await shown.shoot("clean-up");
  await shown.card.getByRole("button", { name: "Go ahead" }).click();
  await shown.card.getByText("Done.").waitFor();
  assert.equal((await t.call("read_mailbox", { folder: "trash", view: "brief" })).total, 30);
  console.log(`A clean-up went ahead on a click, in Chromium ${browser.version()}.`);
}
await t.handler.close();
