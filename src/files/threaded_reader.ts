import type { ShapedMessage, ShapeOptions } from "../mail/mod.ts";
import type { Logger } from "../support/logger.ts";
import { Turns } from "../support/turns.ts";
import { doJob, type Job, type Report, WORKER_NAME, WORKER_URL } from "./reader_worker.ts";
import type { BodyInput, FileInput, Reader, ShownFile } from "./types.ts";

/** A shorter body takes a few milliseconds, and should not wait in line behind heavy ones. */
const HEAVY_BODY_LENGTH = 20_000;
/** An idle Worker holds tens of megabytes, and keeps the process alive. */
const IDLE_MS = 30_000;
/** Without a Worker, the thread is left to other calls for this share of the time that a heavy job took. */
const REST_SHARE = 0.25;
const MAX_REST_MS = 200;

/** Whether a Worker can start with the grants that there are. Trying would prompt, or print an error. */
function canStartWorker(mayRead: (folder: URL) => boolean): boolean {
  // In a bundle this URL is the whole program's, which must not start a second time.
  if (typeof Worker !== "function" || !/\/reader_worker\.[jt]s$/.test(WORKER_URL)) return false;
  return WORKER_URL.startsWith("file:") ? mayRead(new URL("..", WORKER_URL)) : /^https?:/.test(WORKER_URL);
}

function nextReport(worker: Worker): Promise<Report | "died"> {
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve("died");
  });
}

/** Reads files and long bodies in a Worker, so that other calls go on meanwhile. Without one, reads on this thread. */
export class ThreadedReader implements Reader {
  #canStart: boolean;
  #worker?: Worker;
  #restsUntil = 0;
  #idleTimer?: ReturnType<typeof setTimeout>;
  /** One job at a time bounds the memory. A call asks for one mail after another, so calls take turns. */
  readonly #turns = new Turns();

  constructor(private readonly logger: Logger, mayRead: (folder: URL) => boolean) {
    this.#canStart = canStartWorker(mayRead);
  }

  body(body: BodyInput, options: ShapeOptions): Promise<ShapedMessage> {
    const { html, text } = body.mail;
    const isHeavy = (html?.length ?? 0) + (text?.length ?? 0) > HEAVY_BODY_LENGTH || body.inserts.length > 0;
    return isHeavy ? this.#enqueue({ body, options }) : doJob({ body, options });
  }

  file(file: FileInput, options: ShapeOptions): Promise<ShownFile> {
    return this.#enqueue({ file, options }) as Promise<ShownFile>;
  }

  /** Ends the Worker, once the jobs that were given are done. */
  close(): Promise<void> {
    return this.#turns.take(WORKER_NAME, () => Promise.resolve(this.#stop()));
  }

  #enqueue(job: Job): Promise<ShapedMessage> {
    return this.#turns.take(WORKER_NAME, () => this.#run(job));
  }

  async #run(job: Job): Promise<ShapedMessage> {
    clearTimeout(this.#idleTimer);
    if (!this.#worker && this.#canStart) await this.#start();
    if (!this.#worker) return await this.#runHere(job);
    try {
      this.#worker.postMessage(job);
      const report = await nextReport(this.#worker);
      // The job is not tried again on this thread: what ended the Worker would end the server.
      if (typeof report === "string") throw new Error("The Worker stopped while reading");
      if ("error" in report) throw report.error;
      return report.result;
    } finally {
      this.#idleTimer = setTimeout(() => this.#stop(), IDLE_MS);
    }
  }

  /** Another call needs the thread several times over. After one bare turn, it would wait for a mail each time. */
  async #runHere(job: Job): Promise<ShapedMessage> {
    await new Promise((resolve) => setTimeout(resolve, Math.max(0, this.#restsUntil - performance.now())));
    const startedAt = performance.now();
    const result = await doJob(job);
    this.#restsUntil = performance.now() + Math.min(REST_SHARE * (performance.now() - startedAt), MAX_REST_MS);
    return result;
  }

  async #start(): Promise<void> {
    try {
      const worker = this.#worker = new Worker(WORKER_URL, { type: "module", name: WORKER_NAME });
      worker.addEventListener("error", (event) => {
        // An error that is left unhandled would end the whole process.
        event.preventDefault();
        // It can also die between jobs. The next would then wait for ever, and every other behind it.
        if (this.#worker === worker) this.#stop();
      });
      this.#canStart = await nextReport(worker) === "ready";
    } catch {
      this.#canStart = false;
    }
    if (!this.#canStart) this.#stop();
    this.logger.debug(this.#canStart ? "worker started" : "worker could not start");
  }

  #stop(): void {
    clearTimeout(this.#idleTimer);
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
