import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export const CLEAN_FAULTS = ["429", "503 not sent"] as const;
export const MURKY_FAULTS = [
  "reset before",
  "drop after",
  "cut body",
  "late",
  "502 before",
  "500 after",
  "504 after",
] as const;
export type Fault = "none" | "slow" | typeof CLEAN_FAULTS[number] | typeof MURKY_FAULTS[number];

/** A loopback proxy that lets `choose` pick a fault for each POST, from its body. `late` outlasts a 3000 ms timeout. */
export async function faultProxy(target: string, choose: (body: string) => Fault) {
  const pending = new Set<Promise<unknown>>();
  const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
  const server = createServer((request, response) => {
    const refuse = (status: number, message: string) => response.writeHead(status).end(JSON.stringify({ message }));
    const handling = (async () => {
      const body = await text(request);
      const fault = request.method === "POST" ? choose(body) : "none";
      if (fault === "429") return refuse(429, "Too Many Requests");
      if (fault === "503 not sent") return refuse(503, "Email was not sent. DNS for sandbox.test could not be checked");
      if (fault === "502 before") return refuse(502, "Bad Gateway");
      if (fault === "reset before") return request.socket.resetAndDestroy();
      if (fault === "slow" || fault === "late") await pause(fault === "late" ? 3300 : 30);
      const headers = request.headers as Record<string, string>;
      const answer = await fetch(target + request.url, { method: request.method, headers, body: body || undefined });
      const reply = await answer.text();
      if (fault === "drop after") return request.socket.destroy();
      if (fault === "500 after" || fault === "504 after") return refuse(parseInt(fault), "Gateway trouble");
      response.writeHead(answer.status, Object.fromEntries(answer.headers));
      return fault === "cut body"
        ? response.write(reply.slice(0, 10), () => request.socket.destroy())
        : response.end(reply);
    })();
    pending.add(handling);
    handling.finally(() => pending.delete(handling));
  });
  // An idle connection closed by the proxy would be a fault that no one chose.
  server.keepAliveTimeout = 0;
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    drained: () => Promise.all(pending),
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
