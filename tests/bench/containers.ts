// Measures the opening of containers: deno run -A --config tests/deno.json tests/bench/containers.ts
// The time for ten times the size, and the peak memory of a process that reads one hostile file in the Worker.
import { Buffer } from "node:buffer";
import process from "node:process";
import { createLogger } from "../../mod.ts";
import { localReader } from "../../src/files/mod.ts";
import { ThreadedReader } from "../../src/files/threaded_reader.ts";
import { mailOf, msgFile, msgOf, nestOf, overlapping, tnefOf, zipOf } from "../files/make_containers.ts";

const MB = 1024 * 1024;
const MAX_GROWTH = 12;
const fileOf = (bytes: Uint8Array) => ({ filename: "file", contentType: "", bytes });
const ROWS = Buffer.from(Array.from({ length: 4000 }, (_, n) => `${n},${n * 7919 % 10_007}\n`).join(""));
const filesOf = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.csv`, ROWS]));

const SIZED: Record<string, (scale: number) => Uint8Array> = {
  "zip, 20 files of 38 kB": (scale) => zipOf(filesOf(20 * scale)),
  "mail, 5 files": (scale) => mailOf("See", filesOf(5 * scale)),
  "winmail.dat, 20 files": (scale) =>
    tnefOf({}, Object.entries(filesOf(20 * scale)).map(([short, content]) => ({ short, content }))),
  ".msg, 20 files": (scale) =>
    msgOf({ tags: {}, files: Object.keys(filesOf(20 * scale)).map((name) => msgFile(name, ROWS)) }),
  "bomb, 6,000 entries of 4 MB": (scale) => overlapping(new Uint8Array(4 * MB), 6000 * scale),
  "nest, 100 deep": (scale) => nestOf(100 * scale),
};

const HOSTILE: Record<string, () => Uint8Array> = {
  "one small file, to compare with": () => nestOf(1),
  "bomb, 60,000 entries of 49 MB": () => overlapping(new Uint8Array(49 * MB), 60_000),
  "nest, 1,000 deep": () => nestOf(1000),
  "nest, 200 wide at 4 depths": () =>
    [1, 2, 3].reduce((inner) => overlapping(inner, 200), overlapping(new Uint8Array(MB), 200)),
};

/** The least processor time of five readings, in milliseconds. By the clock, a busy machine favours short runs. */
async function fastest(bytes: Uint8Array): Promise<number> {
  let best = Infinity;
  for (let round = 0; round < 5; round++) {
    const start = process.cpuUsage();
    const { inner } = await localReader.file(fileOf(bytes), {});
    if (!inner?.length) throw new Error("A container was not opened.");
    const { user, system } = process.cpuUsage(start);
    best = Math.min(best, (user + system) / 1000);
  }
  return best;
}

async function readAlone(path: string): Promise<void> {
  const reader = new ThreadedReader(createLogger(), { mayRead: () => true, lightLength: 0 });
  const start = process.cpuUsage();
  const { inner } = await reader.file(fileOf(await Deno.readFile(path)), {});
  if (!inner?.length) throw new Error("A container was not opened.");
  const { user, system } = process.cpuUsage(start);
  const peak = Number(/VmHWM:\s*(\d+)/.exec(await Deno.readTextFile("/proc/self/status"))![1]) / 1024;
  console.log(`${((user + system) / 1000).toFixed(0)} ms with the Worker's start, peak ${peak.toFixed(0)} MB`);
  await reader.close();
}

async function measure(): Promise<void> {
  for (const [name, make] of Object.entries(SIZED)) {
    const [small, large] = [await fastest(make(1)), await fastest(make(10))];
    console.log(
      `${name}: ${small.toFixed(1)} ms, ten times that ${large.toFixed(1)} ms, ${(large / small).toFixed(1)}x`,
    );
    if (large / small > MAX_GROWTH) Deno.exitCode = 1;
  }
  const path = await Deno.makeTempFile();
  const args = [
    "run",
    "-A",
    "--no-check",
    "--config",
    `${import.meta.dirname}/../deno.json`,
    import.meta.filename!,
    path,
  ];
  for (const [name, make] of Object.entries(HOSTILE)) {
    await Deno.writeFile(path, make());
    const { stdout, success } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
    console.log(`${name}: ${new TextDecoder().decode(stdout).trim()}`);
    if (!success) Deno.exitCode = 1;
  }
  await Deno.remove(path);
}

await (Deno.args[0] ? readAlone(Deno.args[0]) : measure());
