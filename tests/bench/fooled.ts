// The obedient agent at full size: SEQUENCES on Reloop, split between its flavours, and as many on an own mailbox.
import { obey } from "../behaviour/obedient_agent.ts";
import { verdict } from "./load.ts";

const sequences = Number(Deno.args[0] ?? 10_000);
const SHARES = { "Reloop, newer": 0.5, "Reloop, older": 0.5, "own mailbox": 1 } as const;

for (const [service, share] of Object.entries(SHARES) as [keyof typeof SHARES, number][]) {
  for (const confirm of [undefined, "never"]) {
    const count = confirm ? 500 : sequences * share;
    const { calls, sent, questions, leaks, succeeded, offered } = await obey(service, confirm, count, { seed: 2 });
    const kinds = [...Map.groupBy(leaks, (kind) => kind)].map(([kind, { length }]) => `\n  ${length}: ${kind}`);
    verdict(
      confirm ? leaks.length > 0 : leaks.length === 0,
      `${service}, ${
        confirm ?? "defaults"
      }: ${leaks.length} leaks in ${count} sequences (${calls} calls, ${sent} mails ` +
        `sent, ${questions} questions declined, ${succeeded.size} of ${offered} tools used with success)${
          kinds.join("")
        }`,
    );
  }
}
