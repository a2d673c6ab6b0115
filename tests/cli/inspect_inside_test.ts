import assert from "node:assert/strict";
import { mailOf, zipOf } from "../files/make_containers.ts";
import { runMain, tempFolder } from "../support/processes.ts";

Deno.test("inspect lists the files inside a mail's attachments, and shows one by its id", async () => {
  await using folder = await tempFolder();
  const path = `${folder.path}/mail.eml`;
  await Deno.writeFile(path, mailOf("See", { "a.txt": "a", "b.zip": zipOf({ "c.csv": "total,11" }) }));
  const inspect = (...id: string[]) => runMain(["inspect", path, ...id], {}, ["--allow-read"]);
  assert.match((await inspect()).stdout, /Attachments: a.txt, b.zip\nFile 2\/1: c.csv\n/);
  assert.match((await inspect("2/1")).stdout, /\ntotal,11\n/);
  assert.match((await inspect("2/2")).stderr, /holds no file with that id/);
});
