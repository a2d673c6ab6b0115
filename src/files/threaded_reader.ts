import process from "node:process";
import type { ShapeOptions } from "../mail/mod.ts";
import { collectGarbage } from "../support/garbage.ts";
import type { Logger } from "../support/logger.ts";
import { Turns } from "../support/turns.ts";
import { notShown } from "./not_shown.ts";
import { canStartWorker, ReaderThread, type WorkerPlace } from "./reader_thread.ts";
import { doJob, type Job, type Outcome } from "./reader_worker.ts";
import type { BodyInput, FileInput, Reader, ShownBody, ShownFile } from "./types.ts";

/** How a transport reads. */
export interface Threading extends WorkerPlace {
  /** A body up to this length stays on the calling thread, and does not wait in line behind heavy ones. */
  lightLength: number;
  /** For tests: how long a job may take. */
  jobMs?: number;
}

/** Longer than the time limits of a job's steps together, so that it ends only what those have missed. */
const JOB_MS = 30_000;
/** An idle Worker holds tens of megabytes, and keeps the process alive. */
const IDLE_MS = 30_000;
/**
 * The allocator keeps much of what a heavy job has freed, and only the Worker's end gives that back. So a process that
 * has grown large ends it, after a job that made it larger still.
 */
const RENEWAL = { aboveBytes: 230 * 1024 * 1024, growthBytes: 8 * 1024 * 1024 };
/** With less than this in buffers, a collection frees little, and takes longer than reading a small file. */
const WORTH_COLLECTING_BYTES = 16 * 1024 * 1024;
/** Without a Worker, the thread is left to other calls for this share of the time that a heavy job took. */
const REST_SHARE = 0.25;
const MAX_REST_MS = 200;
const TOO_COSTLY = "it takes too much memory or time to read";

/** Reads files and long bodies in a Worker, so that other calls go on meanwhile. Without one, reads on this thread. */
export class ThreadedReader implements Reader {
  #canStart?: boolean;
  #thread?: ReaderThread;
  #restsUntil = 0;
  #idleTimer?: ReturnType<typeof setTimeout>;
  /** One job at a time bounds the memory. A call asks for one mail after another, so calls take turns. */
  readonly #turns = new Turns();

  constructor(private readonly logger: Logger, private readonly threading: Threading) {}

  async body(body: BodyInput, options: ShapeOptions, signal?: AbortSignal): Promise<ShownBody> {
    const { html, text } = body.mail;
    const isHeavy = (html?.length ?? 0) + (text?.length ?? 0) > this.threading.lightLength || body.inserts.length > 0;
    const shown = await (isHeavy ? this.#enqueue({ body, options }, signal) : doJob({ body, options }));
    return shown as ShownBody | undefined ?? { ...notShown("message", TOO_COSTLY), ms: JOB_MS };
  }

  async file(file: FileInput, options: ShapeOptions, signal?: AbortSignal): Promise<ShownFile> {
    const shown = await this.#enqueue({ file, options }, signal) as ShownFile | undefined;
    return shown ?? { ...notShown("file"), notes: [], unreadable: `This attachment is not shown: ${TOO_COSTLY}.` };
  }

  async unpack(file: FileInput, place: number[], signal?: AbortSignal): Promise<ArrayBuffer | undefined> {
    return await this.#enqueue({ file, place, options: {} }, signal) as ArrayBuffer | undefined;
  }

  /** Ends the Worker, once the jobs that were given are done. */
  close(): Promise<void> {
    return this.#turns.take("", async () => {
      clearTimeout(this.#idleTimer);
      await this.#thread?.stop();
    });
  }

  /** Gives nothing for a job that ended its Worker. It is not tried on this thread, where it would end the server. */
  #enqueue(job: Job, signal?: AbortSignal): Promise<Outcome> {
    return this.#turns.take("", async () => {
      signal?.throwIfAborted();
      clearTimeout(this.#idleTimer);
      // This thread may still hold the last large file, and the next job needs that room.
      const { rss, external } = process.memoryUsage();
      if ("file" in job && rss > RENEWAL.aboveBytes && external > WORTH_COLLECTING_BYTES) collectGarbage();
      const thread = await this.#liveThread();
      if (!thread) return await this.#runHere(job);
      try {
        const before = process.memoryUsage.rss();
        thread.post(job);
        const shown = await thread.nextReport(this.threading.jobMs ?? JOB_MS) as Outcome;
        if (!shown) {
          this.logger.warn("worker failed to read");
          thread.stop();
        } else if (process.memoryUsage.rss() > Math.max(RENEWAL.aboveBytes, before + RENEWAL.growthBytes)) {
          await thread.stop();
        }
        return shown;
      } finally {
        this.#idleTimer = setTimeout(() => thread.stop(), IDLE_MS);
      }
    });
  }

  /** Another call needs the thread several times over. After one bare turn, it would wait for a mail each time. */
  async #runHere(job: Job): Promise<Outcome> {
    await new Promise((resolve) => setTimeout(resolve, Math.max(0, this.#restsUntil - performance.now())));
    const startedAt = performance.now();
    const result = await doJob(job);
    this.#restsUntil = performance.now() + Math.min(REST_SHARE * (performance.now() - startedAt), MAX_REST_MS);
    return result;
  }

  async #liveThread(): Promise<ReaderThread | undefined> {
    if (this.#thread?.isOver === false) return this.#thread;
    this.#canStart ??= canStartWorker(this.threading);
    if (!this.#canStart) return undefined;
    try {
      this.#thread = new ReaderThread(this.threading.moduleUrl);
      this.#canStart = await this.#thread.nextReport(JOB_MS) === "ready";
    } catch {
      this.#canStart = false;
    }
    this.logger.debug(this.#canStart ? "worker started" : "worker could not start");
    return this.#canStart ? this.#thread : undefined;
  }
}
