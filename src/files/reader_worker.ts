import type { ShapedMessage, ShapeOptions } from "../mail/mod.ts";
import { localReader } from "./mod.ts";
import type { BodyInput, FileInput, ShownFile } from "./types.ts";

/** One piece of reading. */
export type Job = ({ body: BodyInput } | { file: FileInput }) & { options: ShapeOptions };

/** What the Worker posts: that it has started, and then the outcome of each job in turn. */
export type Report = "ready" | { result: ShapedMessage | ShownFile } | { error: unknown };

/** This module is the Worker's own. Being imported too, it is cached and packed wherever the rest is. */
export const WORKER_URL: string = import.meta.url;

/** Tells the Worker from any other thread that imports this module. */
export const WORKER_NAME = "postern-reader";

/** Does a job on the calling thread. */
export function doJob(job: Job): Promise<ShapedMessage | ShownFile> {
  return "body" in job ? localReader.body(job.body, job.options) : localReader.file(job.file, job.options);
}

const scope = globalThis as unknown as {
  name?: string;
  onmessage: (event: MessageEvent<Job>) => void;
  postMessage(report: Report): void;
};

if (scope.name === WORKER_NAME) {
  scope.onmessage = async ({ data }) => {
    scope.postMessage(await doJob(data).then((result) => ({ result }), (error) => ({ error })));
  };
  scope.postMessage("ready");
}
