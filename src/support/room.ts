import { ToolError } from "./errors.ts";

/** How long a refused caller is told to wait. */
export const RETRY_AFTER_SECONDS = 2;

/** The refusal of a read for which there is no memory now. */
export function noRoom(): ToolError {
  return new ToolError({
    code: "rate_limited",
    message: "Postern holds too much mail for other calls to load this now.",
    fix: `Wait ${RETRY_AFTER_SECONDS} seconds, then try again, with fewer calls at once or a lower limit.`,
    retryable: true,
    retryAfterSeconds: RETRY_AFTER_SECONDS,
  });
}

/** Bytes that calls share. A call that is alone may hold any amount, so that nothing is refused for ever. */
export class Room {
  readonly #held = new Map<object, number>();
  /** The attempt to get in of each that waits, oldest first, with its holder. */
  readonly #waiting = new Map<() => void, object>();
  #used = 0;

  constructor(private readonly limit: number) {}

  /** How much a holder has. */
  heldBy(holder: object): number {
    return this.#held.get(holder) ?? 0;
  }

  /** Sets how much a holder has, whether or not there is room for that. */
  set(holder: object, bytes: number): void {
    const before = this.heldBy(holder);
    this.#used += bytes - before;
    if (bytes > 0) this.#held.set(holder, bytes);
    else this.#held.delete(holder);
    if (bytes < before) { for (const tryAgain of this.#waiting.keys()) tryAgain(); }
  }

  /** Waits until a holder has `bytes`. Throws `rate_limited` after `ms`, and the signal's reason when it aborts. */
  async waitToHold(holder: object, bytes: number, ms: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (this.#take(holder, bytes)) return;
    // Two that each keep some while they wait for more could be waiting for each other.
    if (this.#held.has(holder) && this.#waiting.values().some((other) => this.#held.has(other))) throw noRoom();
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const leave = (end: () => void): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", cancel);
      this.#waiting.delete(tryAgain);
      end();
    };
    const cancel = (): void => leave(() => reject(signal.reason));
    const timer = setTimeout(() => leave(() => reject(noRoom())), ms);
    signal.addEventListener("abort", cancel);
    const tryAgain = (): void => {
      if (this.#take(holder, bytes)) leave(resolve);
    };
    this.#waiting.set(tryAgain, holder);
    await promise;
  }

  #take(holder: object, bytes: number): boolean {
    const others = this.#used - this.heldBy(holder);
    const fits = bytes <= this.heldBy(holder) || others === 0 || others + bytes <= this.limit;
    if (fits) this.set(holder, bytes);
    return fits;
  }
}
