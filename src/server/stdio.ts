import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { PassThrough, type Readable, type Writable } from "node:stream";
import type { Caller } from "../backend/provider.ts";
import { createService, type ServerOptions } from "./service.ts";

/** A server on a pair of streams. */
export interface StdioServer {
  /** Resolves when the client has gone. */
  ended: Promise<void>;
  /** Waits for running calls, then ends the provider's connections. */
  close(): Promise<void>;
}

/** Serves one client, of either era, as one caller. */
export function serveStreams(options: ServerOptions, caller: Caller, input: Readable, output: Writable): StdioServer {
  const service = createService(options);
  // The SDK drops running calls when its input ends. Hiding the end from it lets them be answered first.
  const transport = new StdioServerTransport(input.pipe(new PassThrough(), { end: false }), output);
  serveStdio(({ era }) => service.serverFor(caller, era), {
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
  return { ended, close: () => service.idle().then(() => service.provider.close()) };
}
