// Scores every .jsonl file of a corpus folder through `shapeMessage`. Exits with 1 below a target and 2 on bad input.
import { join } from "node:path";
import { shapeMessage } from "../../src/mail/mod.ts";
import { type CorpusCase, judge, parseCases, type Verdict } from "./corpus_cases.ts";

/** Replies may leave a little history in. No file may lose a phrase that should be kept. */
const REPLIES_TARGET = { right: 123, of: 126 };

interface Result extends Verdict {
  id: string;
  wrongFlag: boolean;
}

function shapeAndJudge(mail: CorpusCase): Result {
  const { id, subject, text, html, options, flag } = mail;
  const { body, suspected_injection } = shapeMessage({ subject, text, html }, options);
  return { id, ...judge(body, mail), wrongFlag: flag !== undefined && flag !== suspected_injection };
}

function isWrong({ lost, leaked, wrongFlag }: Result): boolean {
  return lost.length + leaked.length > 0 || wrongFlag;
}

function printFailures(results: readonly Result[]): void {
  for (const { id, lost, leaked, wrongFlag } of results.filter(isWrong)) {
    const faults = [...lost.map((phrase) => `lost "${phrase}"`), ...leaked.map((phrase) => `leaked "${phrase}"`)];
    if (wrongFlag) faults.push("wrong injection flag");
    console.log(`    ${id}: ${faults.join(", ")}`);
  }
}

/** Prints a file's score and says whether it meets its target. */
function scoreFile(name: string, cases: readonly CorpusCase[]): boolean {
  const results = cases.map(shapeAndJudge);
  const right = results.filter((result) => !isWrong(result)).length;
  const lost = results.reduce((sum, result) => sum + result.lost.length, 0);
  const needed = name.startsWith("replies")
    ? Math.ceil(cases.length * REPLIES_TARGET.right / REPLIES_TARGET.of)
    : cases.length;
  const met = right >= needed && lost === 0;
  console.log(
    `${name}: ${right} of ${cases.length} right, ${lost} kept phrases lost ` +
      `(target ${needed}, none lost): ${met ? "ok" : "BELOW TARGET"}`,
  );
  printFailures(results);

  // Beside blank HTML, the labels are about what that hides.
  const textOnly = cases.filter(({ text, html }) => text && html?.trim()).map((mail) =>
    shapeAndJudge({ ...mail, html: null })
  );
  if (textOnly.length > 0) {
    const textRight = textOnly.filter((result) => !isWrong(result)).length;
    console.log(`  text part alone, where a case has both: ${textRight} of ${textOnly.length} right`);
    printFailures(textOnly);
  }
  return met;
}

function readCorpus(folder: string): [string, CorpusCase[]][] {
  let names: string[];
  try {
    names = [...Deno.readDirSync(folder)].map(({ name }) => name).filter((name) => name.endsWith(".jsonl")).sort();
  } catch (error) {
    const why = error instanceof Deno.errors.NotFound ? "it does not exist" : (error as Error).message;
    throw new Error(`Cannot read the corpus folder "${folder}": ${why}`);
  }
  if (names.length === 0) throw new Error(`Cannot score "${folder}": it has no .jsonl file`);
  return names.map((name) => {
    const cases = parseCases(Deno.readTextFileSync(join(folder, name)), name);
    if (cases.length === 0) throw new Error(`Cannot score "${name}": it has no cases`);
    return [name, cases];
  });
}

function main([folder, ...extra]: string[]): number {
  let corpus: [string, CorpusCase[]][];
  try {
    if (!folder || extra.length > 0) throw new Error("Usage: deno task score DIR");
    corpus = readCorpus(folder);
  } catch (error) {
    console.error((error as Error).message);
    return 2;
  }
  return corpus.map(([name, cases]) => scoreFile(name, cases)).every(Boolean) ? 0 : 1;
}

if (import.meta.main) Deno.exitCode = main(Deno.args);
