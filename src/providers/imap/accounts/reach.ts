import { attempt, ToolError } from "../../../support/errors.ts";
import type { Session } from "../session/session.ts";

/** A large provider can take three seconds over a login. */
const USUAL_WAIT_MS = 5000;
/** For an account that did not answer the last time. */
const SHORT_WAIT_MS = 1000;

export const NO_ANSWER = new ToolError({
  code: "timeout",
  message: "Its server has not answered yet.",
  fix: "Try again shortly.",
  retryable: true,
});

/** The result of some work, or {@linkcode NO_ANSWER} after `ms`. The work goes on. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | ToolError> {
  const { promise: late, resolve } = Promise.withResolvers<ToolError>();
  const timer = setTimeout(() => resolve(NO_ANSWER), ms);
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Tells in a short time whether an account is up. A try outlives the call that began it, so a later call gains by it. */
export class Reach {
  #trying?: Promise<unknown>;
  #wasSilent = false;

  constructor(private readonly session: Session) {}

  /** Throws why the account cannot be used now. */
  async check(): Promise<void> {
    this.#trying ??= attempt(this.session.read(() => Promise.resolve()))
      .finally(() => this.#trying = undefined);
    const result = await within(this.#wasSilent ? SHORT_WAIT_MS : USUAL_WAIT_MS, this.#trying);
    this.#wasSilent = result instanceof ToolError && result.details.code === "timeout";
    if (result instanceof ToolError) throw result;
  }
}
