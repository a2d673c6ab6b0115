// Times `shapeMessage` against plain turndown, and against itself at ten times the size.
// Usage: mail.ts [CORPUS_FOLDER]. Without a folder, generated newsletters stand in for its `templates.jsonl`.
import { threadCpuUsage } from "node:process";
// @ts-types="@types/turndown"
import TurndownService from "turndown";
import { shapeMessage } from "../../src/mail/mod.ts";
import type { MailInput } from "../../src/mail/mod.ts";

const SENTENCE = "Your order has shipped and should reach you by Thursday afternoon. ";

function fill(size: number, piece: (index: number) => string): string {
  let text = "";
  for (let index = 0; text.length < size; index++) text += piece(index);
  return text;
}

function newsletter(size: number): string {
  const row = (index: number): string =>
    `<tr><td class="cell" style="padding:12px;font:15px/1.4 Arial;color:#333"><h2>Story ${index}</h2><p>${SENTENCE}` +
    `<a href="https://example.com/${index}" style="background:#06c;color:#fff">Read <b>more</b></a></p></td></tr>`;
  return `<!doctype html><style>.cell p{margin:0}@media (max-width:600px){.cell{display:block}}</style>` +
    `<div style="display:none">This week</div><table role="presentation" width="600">${fill(size, row)}</table>`;
}

const SHAPES: Record<string, (size: number) => MailInput> = {
  "markup": (size) => ({ html: newsletter(size) }),
  "style rules": (size) => ({
    html: `<style>${fill(size / 2, (index) => `.c${index} p{color:#${100 + index % 800}}`)}</style>` +
      fill(size / 2, (index) => `<div class="c${index}"><p>Item ${index}</p></div>`),
  }),
  "nesting, 200 deep": (size) => ({
    html: fill(size, () => `${"<div>".repeat(200)}${SENTENCE}${"</div>".repeat(200)}`),
  }),
  "nesting, past the limit": (size) => ({ html: fill(size, () => `<div>${SENTENCE}`) }),
  "data table": (size) => ({
    html: `<table><tr><th>No<th>Item${fill(size, (index) => `<tr><td>${index}<td>Lamp`)}</table>`,
  }),
  "positioned boxes": (size) => ({
    html: fill(
      size,
      (index) =>
        `<div style="position:relative;height:40px"><div style="position:absolute;inset:0;background:#036"></div>` +
        `<b style="position:absolute;left:9px;top:9px;color:#fff">Card ${index}</b></div>`,
    ),
  }),
  "plain text": (size) => ({ text: fill(size, (index) => `${index}. ${SENTENCE}\n`) }),
};

/** The CPU time of this thread in milliseconds, which leaves out the time that other programs take. */
function cpuTime(): number {
  const { user, system } = threadCpuUsage();
  return (user + system) / 1000;
}

/**
 * The mean CPU time of each task: the clock may tick only every 10 ms, which a mean evens out and a median does not.
 * The tasks take turns, so that a busy machine slows all alike.
 */
function race(rounds: number, ...tasks: (() => void)[]): number[] {
  const totals = tasks.map(() => 0);
  for (let round = 0; round < rounds; round++) {
    tasks.forEach((task, index) => {
      const start = cpuTime();
      task();
      totals[index]! += cpuTime() - start;
    });
  }
  return totals.map((total) => total / rounds);
}

const [folder] = Deno.args;
const templates: string[] = folder
  ? Deno.readTextFileSync(`${folder}/templates.jsonl`).trim().split("\n").map((line) => JSON.parse(line).html)
  : [5_000, 10_000, 20_000, 40_000, 100_000].map(newsletter);
const turndown = new TurndownService();
console.log(`${templates.length} ${folder ? "corpus" : "generated"} templates`);
// The JIT takes some hundreds of mails to settle, so the early rounds are reported apart.
for (const [name, rounds] of [["round 1", 1], ["rounds 2 to 20", 19], ["rounds 21 to 61", 41]] as const) {
  const [ours, plain] = race(
    rounds,
    () => templates.forEach((html) => shapeMessage({ html })),
    () => templates.forEach((html) => turndown.turndown(html)),
  ) as [number, number];
  console.log(
    `${name}: shapeMessage ${ours.toFixed(1)} ms, plain turndown ${plain.toFixed(1)} ms, ratio ${
      (ours / plain).toFixed(2)
    }`,
  );
}

console.table(Object.fromEntries(
  Object.entries(SHAPES).map(([name, build]) => {
    const [small, large] = [build(100_000), build(1_000_000)];
    // Ten small mails against one large, so that both sides make the same amount of garbage.
    const tenSmall = (): void => Array.from({ length: 10 }).forEach(() => shapeMessage(small));
    const [ten, one] = race(5, tenSmall, () => shapeMessage(large)) as [number, number];
    const round = (number: number): number => Number(number.toFixed(1));
    return [name, { "100 kB (ms)": round(ten / 10), "1 MB (ms)": round(one), "ratio": round(one / ten * 10) }];
  }),
));
