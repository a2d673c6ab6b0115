// Counts the sign-in secrets that are missed and the needless hits, for each split and language, on labelled mail.
// Usage: deno task score:secrets FOLDER [--split NAME] [--list]
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { shapeMessage } from "../../src/mail/mod.ts";
import { holdsSignInSecret } from "../../src/mail/secrets/mod.ts";

interface Case {
  id: string;
  split: string;
  project: string;
  language: string;
  kind: string;
  /** Null where either answer will do. */
  secret: boolean | null;
  subject: string;
  text?: string;
  html?: string;
}

interface Result extends Case {
  whole: boolean;
  inDigest: boolean;
}

function load(folder: string): Case[] {
  return readdirSync(folder).filter((name) => name.endsWith(".jsonl")).sort()
    .flatMap((name) => readFileSync(join(folder, name), "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line));
}

function judge(mail: Case): Result {
  const holds = (shortenUrls: boolean) =>
    holdsSignInSecret({ subject: mail.subject, body: shapeMessage(mail, { shortenUrls }).body });
  return { ...mail, whole: holds(false), inDigest: holds(true) };
}

function errors(results: Result[], secret: boolean): string {
  const cases = results.filter((each) => each.secret === secret);
  const wrong = (form: "whole" | "inDigest") => cases.filter((each) => each[form] !== secret).length;
  return cases.length === 0 ? "" : `${wrong("whole")} (${wrong("inDigest")}) of ${cases.length}`;
}

function printRow(...cells: string[]): void {
  console.log(cells.map((cell) => cell.padEnd(30)).join("").trimEnd());
}

function printSplit(split: string, results: Result[]): void {
  printRow(`\n${split} `, "missed (in a digest)", "needless (in a digest)");
  printRow("all", errors(results, true), errors(results, false));
  for (const field of ["kind", "project", "language"] as const) {
    console.log();
    for (const [name, group] of Map.groupBy(results, (each) => each[field])) {
      printRow(name, errors(group, true), errors(group, false));
    }
  }
}

function main(): number {
  const { values, positionals: [folder] } = parseArgs({
    allowPositionals: true,
    options: { split: { type: "string" }, list: { type: "boolean" } },
  });
  const cases = folder ? load(folder) : [];
  const results = cases.filter(({ split, secret }) => secret !== null && split === (values.split ?? split)).map(judge);
  if (results.length === 0) {
    console.error("No mail to score. Usage: deno task score:secrets FOLDER [--split NAME] [--list]");
    return 2;
  }
  for (const [split, group] of Map.groupBy(results, (each) => each.split)) printSplit(split, group);
  for (const { id, secret, whole, inDigest } of values.list ? results : []) {
    if (whole !== secret || inDigest !== secret) console.log(`${secret ? "missed" : "needless"} ${id}`);
  }
  return 0;
}

if (import.meta.main) Deno.exitCode = main();
