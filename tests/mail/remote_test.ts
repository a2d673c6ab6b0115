import assert from "node:assert/strict";
import { loadsRemoteContent } from "../../src/mail/remote.ts";
import { HARMLESS, LOADING, UNFINISHED } from "../browser/remote_pages.ts";

Deno.test("ordinary formatted mail loads nothing", () => {
  assert.deepEqual([...HARMLESS, HARMLESS.join("\r\n"), ""].filter(loadsRemoteContent), []);
});

Deno.test("markup that fetches is found, whatever harmless markup stands around it", () => {
  for (const around of ["", ...HARMLESS]) {
    assert.deepEqual(LOADING.filter((html) => !loadsRemoteContent(around + html + around)), []);
  }
});

Deno.test("markup that is left open counts as loading", () => {
  assert.deepEqual(UNFINISHED.filter((html) => !loadsRemoteContent(html)), []);
});

Deno.test("a control character, which a client may drop, counts as loading", () => {
  assert.ok(loadsRemoteContent('<p style="background:u\0rl (x)">x</p>'));
});

Deno.test("a picture of several megabytes is read to its end", () => {
  const picture = `data:image/png;base64,${"AAAA".repeat(2_000_000)}`;
  assert.ok(!loadsRemoteContent(`<img src="${picture}"><p style="background:url(${picture})">`));
  assert.ok(loadsRemoteContent(`<img src="${picture}" srcset="//example.com/a">`));
});
