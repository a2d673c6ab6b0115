import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import type { Readable, Writable } from "node:stream";
import type { Caller } from "../../backend/provider.ts";
import type { WorkerPlace } from "../../files/reader_thread.ts";
import { ThreadedReader } from "../../files/threaded_reader.ts";
import type { ServerOptions } from "../mcp/options.ts";
import { createService } from "../mcp/service.ts";
import { limitLines, MAX_LINE_BYTES } from "./line_limit.ts";

/** A server on a pair of streams. */
export interface StdioServer {
  /** Resolves when the client has gone. */
  ended: Promise<void>;
  /** Gives running calls a moment and cancels the rest. Waits for mail that is leaving, and ends the connections. */
  close(): Promise<void>;
}

/** A client waits about two seconds for its server to end before it sends a signal, and then two more. */
const GRACE_MS = 1500;
/** A newsletter is shaped in less time than a Worker takes to start, and here nobody else is kept waiting by it. */
const LIGHT_BODY_LENGTH = 300_000;

const TOO_LONG = { code: -32000, message: `The message is over ${MAX_LINE_BYTES / 2 ** 20} MB, so nothing was done.` };

/** Serves one client, of either era, as one caller. */
export function serveStreams(
  options: ServerOptions,
  caller: Caller,
  input: Readable,
  output: Writable,
  worker: WorkerPlace = {},
): StdioServer {
  const service = createService(options);
  const reader = new ThreadedReader(options.logger, { ...worker, lightLength: LIGHT_BODY_LENGTH });
  // The SDK would hang up on a line past its limit, without a word.
  const lines = limitLines((id) => {
    options.logger.warn("message rejected", { error: "too long" });
    output.write(JSON.stringify({ jsonrpc: "2.0", id, error: TOO_LONG }) + "\n");
  });
  // The SDK drops running calls when its input ends. Hiding the end from it lets them be answered first.
  const transport = new StdioServerTransport(input.pipe(lines, { end: false }), output, {
    maxBufferSize: MAX_LINE_BYTES,
  });
  serveStdio(({ era }) => service.serverFor(caller, { era }, {}, { reader }), {
    transport,
    // The SDK's messages can quote the request.
    onerror: (error) => options.logger.warn("message rejected", { error: error.name }),
  });
  const ended = new Promise<void>((resolve) => {
    input.once("end", resolve).once("error", () => resolve());
    const onclose = transport.onclose;
    transport.onclose = (): void => {
      onclose?.();
      resolve();
    };
  });
  async function close(): Promise<void> {
    service.provider.hurry();
    // Closing the transport cancels every call. A send that has begun goes on all the same.
    const timer = setTimeout(() => transport.close(), GRACE_MS);
    await service.idle();
    clearTimeout(timer);
    await service.provider.close();
    await reader.close();
  }
  return { ended, close };
}
