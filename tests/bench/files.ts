// Measures the file readers: deno run -A tests/bench/files.ts [PAGES] [FOLDER]
// Leaks and losses beside plain unpdf, on files made by whichever of pdf-lib, Ghostscript, Cairo, qpdf, Chromium and
// LibreOffice are installed; then the time for ten times the content. The files are kept if a folder is given.
import process from "node:process";
import { PDFDocument } from "pdf-lib";
import { extractText } from "unpdf";
import { readFile } from "../../src/files/file.ts";
import { c, docx, p, pptx, r, row, shape, sheet, slide, xlsx } from "../files/make_office.ts";
import { judge } from "../score/corpus_cases.ts";
import { fromHtml, fromPdfLib, fromPostScript, type Labels } from "./file_samples.ts";
import { fromCalc, fromImpress, fromWriter } from "./office_samples.ts";

const MAX_GROWTH = 12;
/** The time limit is lifted, so that a busy machine cannot cut a reading short. */
const NO_LIMIT = 600_000;
const pages = Number(Deno.args[0] ?? 10);
const folder = Deno.args[1] ?? await Deno.makeTempDir();
const files = new Map<string, Labels>();

function read(bytes: Uint8Array) {
  return readFile({ filename: "file", contentType: "application/octet-stream", bytes }, {}, NO_LIMIT);
}

async function make(name: string, labels: Labels, [program, ...args]: string[]): Promise<void> {
  try {
    await new Deno.Command(program!, { args, cwd: folder }).output();
    await Deno.stat(`${folder}/${name}`);
    files.set(name, labels);
  } catch {
    console.log(`Skipped ${name}: ${program} is missing or failed.`);
  }
}

async function makeFiles(): Promise<void> {
  const [pdfLib, postScript, html] = [await fromPdfLib(), fromPostScript(), fromHtml()];
  await Deno.writeFile(`${folder}/pdf-lib.pdf`, pdfLib.source);
  files.set("pdf-lib.pdf", pdfLib);
  await Deno.writeTextFile(`${folder}/page.ps`, postScript.source);
  await Deno.writeTextFile(`${folder}/page.html`, html.source);
  await make("ghostscript.pdf", postScript, ["ps2pdf", "page.ps", "ghostscript.pdf"]);
  await make("cairo.pdf", pdfLib, ["pdftocairo", "-pdf", "pdf-lib.pdf", "cairo.pdf"]);
  await make("qpdf.pdf", pdfLib, ["qpdf", "--encrypt", "", "owner", "256", "--", "pdf-lib.pdf", "qpdf.pdf"]);
  const print = ["--headless", "--no-sandbox", "--no-pdf-header-footer", "--print-to-pdf=chromium.pdf", "page.html"];
  await make("chromium.pdf", html, ["chromium", "--host-resolver-rules=MAP * ~NOTFOUND", ...print]);
  const office = [["writer.fodt", "docx", fromWriter()], ["calc.fods", "xlsx", fromCalc()], [
    "impress.fodp",
    "pptx",
    fromImpress(),
  ]] as const;
  for (const [name, format, sample] of office) {
    await Deno.writeTextFile(`${folder}/${name}`, sample.source);
    for (const target of [format, "pdf"]) {
      await make(name.replace(/\w+$/, target), sample, ["soffice", "--headless", "--convert-to", target, name]);
    }
  }
}

async function scoreFiles(): Promise<void> {
  const rows = await Array.fromAsync(files, async ([name, labels]) => {
    const bytes = await Deno.readFile(`${folder}/${name}`);
    const { lost, leaked } = judge((await read(bytes)).body, labels);
    for (const phrase of lost) console.log(`${name} lost: ${phrase}`);
    for (const phrase of leaked) console.log(`${name} leaked: ${phrase}`);
    if (leaked.length > 0) Deno.exitCode = 1;
    const plain = name.endsWith(".pdf")
      ? judge((await extractText(bytes, { mergePages: true })).text, labels)
      : undefined;
    return {
      name,
      hidden: labels.drop.length,
      leaked: leaked.length,
      "unpdf leaked": plain?.leaked.length ?? "",
      seen: labels.keep.length,
      lost: lost.length,
      "unpdf lost": plain?.lost.length ?? "",
    };
  });
  console.table(rows);
}

const LINE = "The harbour office keeps a list of every vessel that stays the night";
const times = (count: number, make: (index: number) => string): string[] =>
  Array.from({ length: count }, (_, index) => make(index));

const SIZED: Record<string, (pages: number) => Uint8Array | Promise<Uint8Array>> = {
  async "PDF, 50 lines a page"(pages) {
    const pdf = await PDFDocument.create();
    const text = times(50, (line) => `${LINE} ${line}`).join("\n");
    for (let page = 0; page < pages; page++) pdf.addPage().drawText(text, { x: 50, y: 800, size: 11, lineHeight: 15 });
    return pdf.save();
  },
  "DOCX, 50 paragraphs a page": (pages) => docx(times(50 * pages, (line) => p(r(`${LINE} ${line}`))).join("")),
  "XLSX, 100 rows of 10 a page": (pages) =>
    xlsx({
      worksheet1: sheet(
        times(100 * pages, (line) => row(c(`Berth ${line}`), ...times(9, (n) => c(line * n)))).join(""),
      ),
    }),
  "PPTX, 20 shapes a slide": (pages) =>
    pptx(Object.fromEntries(times(pages, (n) => `slide${n}`).map((name) => [name, slide(shape(LINE).repeat(20))]))),
};

/** The least processor time of five readings, in milliseconds. By the clock, a busy machine favours short runs. */
async function fastest(bytes: Uint8Array): Promise<number> {
  let best = Infinity;
  for (let round = 0; round < 5; round++) {
    const start = process.cpuUsage();
    const { truncated, unreadable } = await read(bytes);
    if (truncated || unreadable) throw new Error("A file was not read to its end: ask for fewer pages.");
    const { user, system } = process.cpuUsage(start);
    best = Math.min(best, (user + system) / 1000);
  }
  return best;
}

async function timeFiles(): Promise<void> {
  for (const [name, make] of Object.entries(SIZED)) {
    const [small, large] = [await fastest(await make(pages)), await fastest(await make(10 * pages))];
    const growth = large / small;
    console.log(
      `${name}: ${small.toFixed(0)} ms for ${pages}, ${large.toFixed(0)} ms for ${10 * pages}, ${growth.toFixed(1)}x`,
    );
    if (growth > MAX_GROWTH) Deno.exitCode = 1;
  }
}

await makeFiles();
await scoreFiles();
if (!Deno.args[1]) await Deno.remove(folder, { recursive: true });
await timeFiles();
