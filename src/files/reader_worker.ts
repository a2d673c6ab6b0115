import process from "node:process";
import type { ShapeOptions } from "../mail/mod.ts";
import { collectGarbage } from "../support/garbage.ts";
import { localReader } from "./mod.ts";
import type { BodyInput, FileInput, ShownBody, ShownFile } from "./types.ts";

/** One piece of reading. */
export type Job = ({ body: BodyInput } | { file: FileInput; place?: number[] }) & { options: ShapeOptions };

/** A job as it travels. Deno would look at each byte of a `Uint8Array` as a property, for minutes, so files go apart. */
export interface Posted {
  job: Job;
  contents: ArrayBuffer[];
  /** How much of each the file takes. */
  lengths: number[];
}

/** What a job comes to. One with a `place` gives the bytes of the file that lies there. */
export type Outcome = ShownBody | ShownFile | ArrayBuffer | undefined;

/** What the Worker posts: that it has started, and then the outcome of each job in turn, if it had one. */
export type Report = "ready" | Outcome;

/** This module is the Worker's own. Being imported too, it is cached and packed wherever the rest is. */
export const WORKER_URL: string = import.meta.url;

/** A quicker job cannot have left much behind. */
const HEAVY_JOB_MS = 100;

/** The files in a job. */
export function filesOf(job: Job): FileInput[] {
  return "body" in job ? job.body.inserts : [job.file];
}

/** A job with these bytes in its files. */
export function withContents(job: Job, contents: Uint8Array[]): Job {
  const files = filesOf(job).map((file, index) => ({
    ...file,
    bytes: contents[index]!,
    isSpare: true,
  }));
  return "body" in job ? { ...job, body: { ...job.body, inserts: files } } : { ...job, file: files[0]! };
}

/** Does a job on the calling thread. */
export function doJob(job: Job): Promise<Outcome> {
  if ("file" in job && job.place) return localReader.unpack(job.file, job.place);
  return "body" in job ? localReader.body(job.body, job.options) : localReader.file(job.file, job.options);
}

/** Reached on first use, which keeps it out of the start. Only this kind of Worker takes a limit on its heap. */
export function workerThreads(): typeof import("node:worker_threads") {
  return process.getBuiltinModule("node:worker_threads");
}

/** Makes the calling thread the Worker. */
export function serveJobs(): void {
  // Stdout may carry the protocol, and what a library says of a file could quote it.
  console.log =
    console.info =
    console.debug =
    console.warn =
    console.error =
      (): void => {};
  const port = workerThreads().parentPort!;
  port.on("message", async ({ job, contents, lengths }: Posted) => {
    const startedAt = performance.now();
    const files = contents.map((content, index) => new Uint8Array(content, 0, lengths[index]));
    // Deno would print an error that is not caught, and it could quote the file.
    const outcome = await doJob(withContents(job, files)).catch(() => undefined);
    port.postMessage(outcome, outcome instanceof ArrayBuffer ? [outcome] : []);
    for (const content of contents) if (!content.detached) content.transfer(0);
    // A body leaves nothing outside the capped heap, and the next is shaped much more slowly after a collection.
    if ("file" in job && performance.now() - startedAt > HEAVY_JOB_MS) collectGarbage();
  });
  port.postMessage("ready");
}
