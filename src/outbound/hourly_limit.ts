import { ToolError } from "../support/errors.ts";
import { RecentMap } from "../support/recent_map.ts";

const HOUR_MS = 60 * 60 * 1000;
const MAX_CALLERS = 100_000;

/** Stops a runaway agent: counts each caller's sends of the last sixty minutes, in this process. */
export class HourlyLimit {
  /** For each caller, the times of its sends, oldest first. */
  readonly #sends = new RecentMap<number[]>(MAX_CALLERS, HOUR_MS);

  constructor(private readonly most: number) {}

  /** Throws `rate_limited` when the caller has no send left. */
  requireRoom(caller: string): void {
    const times = this.#sends.get(caller) ?? [];
    while (times.length > 0 && times[0]! <= Date.now() - HOUR_MS) times.shift();
    if (times.length < this.most) return;
    const retryAfterSeconds = Math.ceil((times[0]! + HOUR_MS - Date.now()) / 1000);
    throw new ToolError({
      code: "rate_limited",
      message: `The operator's limit of ${this.most} an hour has been reached. Nothing was sent.`,
      fix: `Tell the user. Save it with draft: true, or wait ${retryAfterSeconds} seconds. ` +
        "Only the operator can raise POSTERN_MAX_SENDS_PER_HOUR.",
      retryable: true,
      retryAfterSeconds,
    });
  }

  /** Counts a send before it starts, so that calls at the same moment cannot all pass. The result takes it back. */
  count(caller: string): () => void {
    this.requireRoom(caller);
    const now = Date.now();
    const times = this.#sends.get(caller) ?? [];
    times.push(now);
    this.#sends.set(caller, times);
    return () => {
      if (times.includes(now)) times.splice(times.indexOf(now), 1);
      if (times.length === 0) this.#sends.delete(caller);
    };
  }
}
