// Sends one flood to a server on loopback, and prints how it was answered. It is a process of its own, so that its
// work does not count in the time of the ordinary calls beside it.
import { once } from "../../src/support/once.ts";
import { MAIL } from "../support/calls.ts";
import { toolRequest } from "../support/processes.ts";

export const MB = 2 ** 20;
const CHUNK = new Uint8Array(65_536).fill(32);

/** A body that goes on until `isOver`. */
export function endless(isOver = () => false) {
  return new ReadableStream({ pull: (controller) => isOver() ? controller.close() : controller.enqueue(CHUNK) });
}

type Flood = (caller: number, isAnswered: () => boolean) => RequestInit;

export function many<T>(count: number, make: (index: number) => T) {
  return Promise.all(Array.from({ length: count }, (_, index) => make(index)));
}

/** One call, which each caller sends under a key of its own. The upstream refuses the bogus ones. */
function call(keys: "bogus" | "valid", name: string, input: () => object, body?: typeof endless): Flood {
  const blob = once(() => new Blob([toolRequest(name, input()).body]));
  return (n, isAnswered) => ({
    ...toolRequest(name, {}, { key: `rl_${keys}_00${n}` }),
    body: body?.(isAnswered) ?? blob(),
  });
}

const largeMail = () => ({
  ...MAIL,
  attachments: Array.from({ length: 7 }, (_, n) => ({ filename: `${n}.txt`, text: "word ".repeat(200_000) })),
});

const KINDS = {
  "whole 7 MB mails, made-up keys": call("bogus", "email_send", largeMail),
  "whole 7 MB mails, valid keys": call("valid", "email_send", largeMail),
  "endless bodies": call("bogus", "list_domains", () => ({}), endless),
  "bodies of two million values": call("bogus", "email_send", () => ({ tags: Array(2_000_000).fill({}) })),
  "endless upstream replies": call("valid", "contacts_get", () => ({ id: "endless" })),
  "15 MB upstream replies": call("valid", "contacts_get", () => ({ id: "large" })),
};

export const FLOODS: Record<string, Flood> = {
  ...KINDS,
  "all of those at once": (n, isAnswered) => Object.values(KINDS)[n % Object.keys(KINDS).length]!(n, isAnswered),
};

async function outcomeOf(response: Response) {
  const text = await response.text();
  return response.ok ? /code\\":\\"(\w+)/.exec(text)?.[1] ?? "served" : String(response.status);
}

if (import.meta.main) {
  const [url, name, callers, rounds] = Deno.args;
  const outcomes: Record<string, number> = {};
  await many(Number(callers), async (n) => {
    for (let round = 0; round < Number(rounds); round++) {
      // Deno reads and drops the rest of a refused body, so an endless one must stop once it has its answer.
      let isAnswered = false;
      const init = { ...FLOODS[name!]!(n, () => isAnswered), signal: AbortSignal.timeout(120_000) };
      const outcome = await fetch(url!, init).then(outcomeOf).catch(() => "connection closed");
      isAnswered = true;
      outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    }
  });
  console.log(Object.entries(outcomes).map(([outcome, count]) => `${outcome}: ${count}`).join(", "));
}
