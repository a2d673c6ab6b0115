import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { start } from "./support/harness.ts";
import { ROOT } from "./support/processes.ts";

const PAGES = [
  "README.md",
  ...readdirSync(`${ROOT}docs`).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`),
];
const read = (page: string) => readFileSync(join(ROOT, page), "utf8");
const anchorsOf = (page: string) =>
  [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title!.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
  );

Deno.test("the manual stays under 18,000 words", () => {
  const words = PAGES.flatMap((page) => read(page).match(/\S+/g)!).length;
  assert.ok(words < 18_000, `${words} words`);
});

Deno.test("every link in the manual leads to a file and a heading that exist", () => {
  for (const page of PAGES) {
    for (const [link, path, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor)), `${page}: ${link}`);
    }
  }
});

Deno.test("the README's question gets the answer that it shows", async () => {
  const [, question, answer] = /```jsonc\n\/\/.*?\n(.*?)\/\/.*?\n(.*?)```/s.exec(read("README.md"))!;
  const shown = JSON.parse(answer!);
  const { total, messages } = await (await start()).call("read_mailbox", JSON.parse(question!));
  const fields = Object.keys(shown.messages[0]);
  assert.deepEqual({ total, messages: JSON.parse(JSON.stringify(messages, fields)) }, shown);
});
