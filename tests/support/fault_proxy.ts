import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { Trouble } from "../../src/sandbox/wire.ts";

interface Effect {
  /** Answers in Reloop's place, or resets the connection. The request never reaches Reloop. */
  instead?: [number, string] | "reset";
  /** Holds the request back. With `hangsUp`, the caller has given up by the time that it reaches Reloop. */
  delayMs?: number;
  hangsUp?: boolean;
  trouble?: Trouble;
  /** What becomes of Reloop's answer. */
  answer?: "lost" | "cut" | number;
}

/** Faults that say what they did, or do no harm. */
export const CLEAN_FAULTS = {
  "slow": { delayMs: 30 },
  "402": { instead: [402, "Email quota exceeded"] },
  "429": { instead: [429, "Too Many Requests"] },
  "503 not sent": { instead: [503, "Email was not sent. DNS for sandbox.test could not be checked"] },
} satisfies Record<string, Effect>;

/** Faults after which the caller cannot know whether the mail went out. */
export const MURKY_FAULTS = {
  "reset before": { instead: "reset" },
  "502 before": { instead: [502, "Bad Gateway"] },
  "late": { delayMs: 200, hangsUp: true },
  "drop after": { answer: "lost" },
  "cut body": { answer: "cut" },
  "500 after": { answer: 500 },
  "504 after": { answer: 504 },
  "lost with the cache down": { trouble: "cache_down", answer: "lost" },
  "lost and failed to transmit": { trouble: "transmit_fails", answer: "lost" },
} satisfies Record<string, Effect>;

const EFFECTS: Record<string, Effect> = { ...CLEAN_FAULTS, ...MURKY_FAULTS };

/** Give this to the sandbox behind the proxy. */
export const troubleFor = (request: Request) => request.headers.get("x-trouble") as Trouble ?? undefined;

/** A loopback proxy that lets `choose` name a fault for each request, from its `METHOD /path` and body. */
export async function faultProxy(target: string, choose: (route: string, body: string) => string | undefined) {
  const pending = new Set<Promise<unknown>>();
  const server = createServer((request, response) => {
    const refuse = (status: number, message: string) => response.writeHead(status).end(JSON.stringify({ message }));
    const handling = (async () => {
      const { method, url } = request;
      const body = new Uint8Array(await buffer(request));
      const effect = EFFECTS[choose(`${method} ${url}`, new TextDecoder().decode(body)) ?? ""] ?? {};
      if (effect.instead) {
        return effect.instead === "reset" ? request.socket.resetAndDestroy() : refuse(...effect.instead);
      }
      if (effect.hangsUp) request.socket.destroy();
      if (effect.delayMs) await new Promise((resolve) => setTimeout(resolve, effect.delayMs));
      const headers = { ...request.headers as Record<string, string>, "x-trouble": effect.trouble ?? "" };
      const answer = await fetch(target + url, { method, headers, body: body.length > 0 ? body : undefined });
      const reply = await answer.text();
      if (effect.hangsUp || effect.answer === "lost") return request.socket.destroy();
      if (typeof effect.answer === "number") return refuse(effect.answer, "Gateway trouble");
      response.writeHead(answer.status, Object.fromEntries(answer.headers));
      return effect.answer === "cut"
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
