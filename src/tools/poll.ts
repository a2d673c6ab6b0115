import { attempt, ToolError } from "../support/errors.ts";
import type { ToolContext } from "./define_tool.ts";

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 2000;
/** Where the service announces news, how long to go without a look or a progress report. */
const LONGEST_SILENCE_MS = 10_000;
/** How far past the wait a look may run, so that the call still ends before the client gives up. */
const LAST_LOOK_MS = 3000;

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal.addEventListener("abort", wake);
  });
}

function inTime<T>(look: Promise<T>, ms: number): Promise<T | ToolError> {
  const { promise: tooLate, resolve } = Promise.withResolvers<ToolError>();
  const error = new ToolError({ code: "timeout", message: "No answer in time.", fix: "Try again.", retryable: true });
  const timer = setTimeout(() => resolve(error), ms);
  return Promise.race([look, tooLate]).finally(() => clearTimeout(timer));
}

interface Polling<T> {
  /** When the call began. Time already spent counts toward the wait. */
  startedAt: number;
  seconds: number;
  /** What progress notifications say. */
  message: string;
  look(): Promise<T>;
  /** Resolves when there may be news, or after `ms`. Without it the looks come at growing intervals. */
  pause?(ms: number): Promise<void>;
  isDone(seen: T): boolean;
}

/** Looks until there is something to report or the time is up, and gives the last thing seen. */
export async function poll<T>(polling: Polling<T>, context: ToolContext): Promise<T> {
  const { startedAt, seconds, message } = polling;
  const deadline = startedAt + seconds * 1000;
  let seen = await polling.look();
  let fault: ToolError | undefined;
  for (let pause = FIRST_PAUSE_MS; !polling.isDone(seen) && Date.now() < deadline; pause *= 2) {
    context.progress((Date.now() - startedAt) / 1000, seconds, message);
    const asked = (fault?.details.retryAfterSeconds ?? 0) * 1000;
    if (Date.now() + asked > deadline) break;
    const left = deadline - Date.now();
    // After a fault the connection that would announce news may be down, and would end each pause at once.
    if (polling.pause && !fault) await attempt(polling.pause(Math.min(left, LONGEST_SILENCE_MS)));
    else await sleep(Math.min(Math.max(Math.min(pause, LONGEST_PAUSE_MS), asked), left), context.signal);
    context.signal.throwIfAborted();
    const next = await inTime(attempt(polling.look()), deadline + LAST_LOOK_MS - Date.now());
    fault = next instanceof ToolError ? next : undefined;
    if (!(next instanceof ToolError)) seen = next;
    else if (!next.details.retryable) throw next;
  }
  if (fault) context.warn(`The last look failed (${fault.details.code}), so this may be out of date.`);
  return seen;
}
