import type { Call } from "./provider.ts";
import { attempt, type ErrorCode, hasCode, type ToolError } from "../support/errors.ts";

const AT_ONCE = 8;

/** An item that was not tried, or was refused for the same reason as another. */
export class Skipped {
  constructor(readonly because: ToolError) {}
}

/** What an error comes to in one row of a result. */
export function summarize({ details }: Pick<ToolError, "details">): { code: ErrorCode; error: string } {
  const { code, message, why } = details;
  return { code, error: why ? `${message.replace(/\.$/, "")}. ${why}` : message };
}

/**
 * Works through items, a few at a time, and gives each its own outcome. Stops at a failure that every later item
 * would meet too. Reports progress when told what it is `doing`.
 */
export async function runBatch<T, R>(
  items: T[],
  work: (item: T) => Promise<R>,
  context: Call,
  doing?: string,
): Promise<(R | ToolError | Skipped)[]> {
  const outcomes: (R | ToolError | Skipped)[] = [];
  const queue = items.entries();
  let stop: ToolError | undefined;
  let done = 0;
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) {
      context.signal.throwIfAborted();
      let outcome: R | ToolError | Skipped = stop ? new Skipped(stop) : await attempt(work(item));
      if (hasCode(outcome, "quota_exceeded", "rate_limited", "unauthorized")) {
        if (stop) outcome = new Skipped(stop);
        else stop = outcome;
      }
      outcomes[index] = outcome;
      if (doing) context.progress(++done, items.length, doing);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
  if (stop) context.warn(`Stopped early: ${stop.message}. ${stop.details.fix}`);
  return outcomes;
}
