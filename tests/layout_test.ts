import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { ROOT } from "./support/processes.ts";

/** A folder imports only from those after it. */
const ORDER = "packaging cli server tools outbound providers sandbox files mail context store backend config support"
  .split(" ");

const sources = new Map(
  readdirSync(`${ROOT}src`, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".ts"))
    .map((path) => [path, readFileSync(`${ROOT}src/${path}`, "utf8")]),
);
/** Type imports and lazy imports count too. */
const importsOf = (path: string) =>
  [...sources.get(path)!.matchAll(/(?:from |import[ (])"(\.[^"]+\.ts)"/g)].map(([, to]) => join(dirname(path), to!));
const edges = [...sources.keys()].flatMap((from) => importsOf(from).map((to) => ({ from, to })));
const folderOf = (path: string) => path.split("/")[0]!;

Deno.test("a folder imports only from those below it", () => {
  assert.ok(edges.length > 1000);
  assert.deepEqual([...sources.keys()].filter((path) => !ORDER.includes(folderOf(path))), []);
  assert.deepEqual(edges.filter(({ from, to }) => ORDER.indexOf(folderOf(to)) < ORDER.indexOf(folderOf(from))), []);
});

Deno.test("no file is in a cycle", () => {
  const cleared = new Set<string>();
  function visit(path: string, trail: string[]) {
    assert.ok(!trail.includes(path), [...trail.slice(trail.indexOf(path)), path].join(" -> "));
    if (cleared.has(path)) return;
    for (const next of importsOf(path)) visit(next, [...trail, path]);
    cleared.add(path);
  }
  for (const path of sources.keys()) visit(path, []);
});

Deno.test("mail is entered through its mod.ts, and only the command line touches Deno", () => {
  const entries = edges.filter(({ from, to }) => folderOf(to) === "mail" && folderOf(from) !== "mail");
  // A list without bodies loads the scanner alone, which saves a third of its first answer's CPU. Likewise
  // what recognises a sign-in code.
  const others = entries.filter(({ to }) => to !== "mail/mod.ts").map(({ from, to }) => `${from} ${to}`);
  assert.deepEqual(others.sort(), [
    "outbound/seen_secrets.ts mail/secrets/mod.ts",
    "providers/imap/reading/warm_up.ts mail/secrets/mod.ts",
    "tools/inbox/reading.ts mail/injection/detect.ts",
  ]);
  const users = [...sources].filter(([, text]) => /\bDeno\.\w/.test(text)).map(([path]) => folderOf(path));
  assert.deepEqual(new Set(users), new Set(["cli"]));
});
