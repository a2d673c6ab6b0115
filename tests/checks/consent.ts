// Drives the consent page in Chromium, which alone enforces its policies and sends an Origin.
// Give a folder to save screenshots in: deno task check:consent /tmp/shots
import assert from "node:assert/strict";
import { launchChromium } from "../browser/chromium.ts";
import { authority } from "../oauth/flow.ts";
import { KEY } from "../support/calls.ts";
import { listen } from "../support/processes.ts";

const [folder] = Deno.args;
const SCREENS = {
  phone: { viewport: { width: 360, height: 740 } },
  desktop: { viewport: { width: 1280, height: 800 } },
  dark: { viewport: { width: 360, height: 740 }, colorScheme: "dark" },
} as const;

await using server = listen((request) => t.handler.fetch(request));
const t: ReturnType<typeof authority> = authority({ POSTERN_PUBLIC_URL: server.url });
const html = (text: string) => new Response(text, { headers: { "content-type": "text/html" } });
const callbacks: Request[] = [];
await using onward = listen(() => html("<h1>Connected</h1>"));
// Hosted clients redirect once more from their callback, which a form-action policy would block.
await using app = listen(({ url, method, headers }): Response => {
  if (!url.includes("/callback")) return html(`<iframe src="${link}"></iframe>`);
  callbacks.push(new Request(url, { method, headers }));
  return Response.redirect(onward.url);
});
const redirect_uri = `${app.url}/callback`;
const client_name = `Claude <img src=x> ${"W".repeat(30)}`;
const client = await t.client((await t.register({ redirect_uris: [redirect_uri], client_name })).json.client_id);
const link = server.url + client.path({ redirect_uri });

await using browser = await launchChromium();
for (const [name, screen] of Object.entries(SCREENS)) {
  const page = await browser.newPage(screen);
  const complaints: string[] = [];
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && complaints.push(message.text()));
  const shoot = (step: string) => folder && page.screenshot({ path: `${folder}/${name}-${step}.png`, fullPage: true });

  await page.goto(link);
  await shoot("first");
  assert.ok((await page.locator("main").innerText()).includes(client_name));
  assert.equal(await page.locator("img, script").count(), 0);
  assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "It scrolls sideways");

  await page.getByRole("radio", { name: /^Read only/ }).check();
  await page.getByLabel("Key", { exact: true }).fill("rl_prod_wrong_0000");
  await page.getByRole("button", { name: "Allow" }).click();
  assert.match(await page.getByRole("alert").innerText(), /not accepted/);
  await page.locator("#key:focus").waitFor();
  for (const part of [page.getByRole("alert"), page.locator("#key")]) {
    const { y, height } = (await part.boundingBox())!;
    assert.ok(y >= 0 && y + height <= screen.viewport.height, "The problem or the field is off the screen");
  }
  await shoot("wrong-key");

  // By keyboard alone. The choice of access was kept.
  await page.keyboard.type(KEY);
  await page.keyboard.press("Enter");
  await page.getByText("Connected").waitFor();
  const { url, method, headers } = callbacks.pop()!;
  assert.deepEqual([method, headers.get("referer")], ["GET", null]);
  const { json } = await client.redeem(new URL(url).searchParams.get("code")!, { redirect_uri });
  assert.equal(json.scope, "read");
  assert.equal((await t.call(json.access_token)).status, 200);

  await page.goto(link);
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByText("Connected").waitFor();
  assert.match(callbacks.pop()!.url, /error=access_denied/);
  assert.deepEqual(complaints, []);

  await page.goto(app.url);
  assert.equal(await page.frames()[1]!.locator("form").count(), 0, "It can be framed");
  console.log(`${name}: a wrong key, a sign-in, a cancellation and a refused frame in Chromium ${browser.version()}`);
}
