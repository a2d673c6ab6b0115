import { attempt, ToolError } from "../../../support/errors.ts";
import { within } from "../../../support/within.ts";
import type { Session } from "../session/session.ts";

/** A large provider can take three seconds over a login. */
const USUAL_WAIT_MS = 5000;
/** For an account that did not answer the last time. */
const SHORT_WAIT_MS = 1000;

/** For one more step of an account that has just answered. */
export const STEP_MS = 12_500;

export const NO_ANSWER = new ToolError({
  code: "timeout",
  message: "Its server has not answered yet.",
  fix: "Try again shortly.",
  retryable: true,
});

/** An account's answer, if it comes within `ms`. */
export function answerIn<T>(ms: number, work: Promise<T>): Promise<T> {
  return within(ms, work, NO_ANSWER);
}

/** Tells in a short time whether an account is up. A try outlives the call that began it, so a later call gains by it. */
export class Reach {
  #trying?: Promise<unknown>;
  #wasSilent = false;

  constructor(private readonly session: Session) {}

  /** Throws why the account cannot be used now. */
  async check(): Promise<void> {
    // A write tests a kept connection first, however lately that was used.
    this.#trying ??= attempt(this.session.write(() => Promise.resolve()))
      .finally(() => this.#trying = undefined);
    const result = await attempt(answerIn(this.#wasSilent ? SHORT_WAIT_MS : USUAL_WAIT_MS, this.#trying));
    this.#wasSilent = result instanceof ToolError && result.details.code === "timeout";
    if (result instanceof ToolError) throw result;
  }
}
