import type { Worker } from "node:worker_threads";
import {
  filesOf,
  type Job,
  type Posted,
  type Report,
  withContents,
  WORKER_URL,
  workerThreads,
} from "./reader_worker.ts";

/** Without a limit, V8 lets a heap grow to four times what is in use. A job that needs more is broken off without a word, and meets its deadline. */
const HEAP = { maxOldGenerationSizeMb: 144, maxYoungGenerationSizeMb: 12 };

/** Where a Worker's code comes from. */
export interface WorkerPlace {
  /** Whether a folder can be read without asking. A Worker that is loaded from files needs that. Not by default. */
  mayRead?(folder: URL): boolean;
  /** The Worker's module, where that is not the one which this code has imported. */
  moduleUrl?: string;
}

/** Whether a Worker can start with the grants that there are. Trying would prompt, or print an error. */
export function canStartWorker({ mayRead, moduleUrl }: WorkerPlace): boolean {
  // In someone else's bundle this URL is the whole program's, which must not start a second time.
  if (!moduleUrl && !/\/reader_worker\.[jt]s$/.test(WORKER_URL)) return false;
  return WORKER_URL.startsWith("file:") ? mayRead?.(new URL("..", WORKER_URL)) === true : /^https?:/.test(WORKER_URL);
}

/** One Worker, from its start to its end. */
export class ReaderThread {
  /** Whether it has ended, as it may in a job or between two. */
  isOver = false;
  readonly #worker: Worker;
  readonly #exited: Promise<void>;
  #settle: (report?: Report) => void = () => {};

  /** A Worker takes only a file or a `data:` URL, and the package may have come from a registry. */
  constructor(moduleUrl: string = WORKER_URL) {
    const source = `import { serveJobs } from ${JSON.stringify(moduleUrl)}; serveJobs();`;
    const url = new URL(`data:text/javascript,${encodeURIComponent(source)}`);
    this.#worker = new (workerThreads().Worker)(url, { env: {}, resourceLimits: HEAP });
    this.#worker.on("message", (report: Report) => this.#settle(report));
    // An error that nobody hears would end the whole process.
    this.#worker.on("error", () => this.stop());
    this.#exited = new Promise((resolve) => this.#worker.once("exit", () => resolve(this.#noteEnd())));
  }

  /** Its next report, or nothing if it ends first. It is ended after `ms`. */
  async nextReport(ms: number): Promise<Report> {
    const timer = setTimeout(() => this.stop(), ms);
    const report = await new Promise<Report>((resolve) => this.#settle = resolve);
    clearTimeout(timer);
    return report;
  }

  /** Hands it a job. A spare file is moved there, and any other is copied first: cloning would copy it twice. */
  post(job: Job): void {
    const contents = filesOf(job).map(({ bytes, isSpare }) =>
      isSpare && bytes.byteOffset === 0 ? (bytes.buffer as ArrayBuffer) : new Uint8Array(bytes).buffer
    );
    const lengths = filesOf(job).map(({ bytes }) => bytes.length);
    const posted: Posted = { job: withContents(job, contents.map(() => new Uint8Array())), contents, lengths };
    this.#worker.postMessage(posted, contents);
  }

  /** Ends it. Deno does that only between two pieces of synchronous work, so each of those has a time limit too. */
  stop(): Promise<void> {
    this.#worker.terminate();
    this.#noteEnd();
    return this.#exited;
  }

  #noteEnd(): void {
    this.isOver = true;
    this.#settle();
  }
}
