import { attempt, ToolError } from "../support/errors.ts";
import { within } from "../support/within.ts";
import type { ToolContext } from "./define_tool.ts";

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 2000;
/** Where the service announces news, how long to go without a look or a progress report. */
const LONGEST_SILENCE_MS = 10_000;
/** How far past the wait a look may run, so that the call still ends before the client gives up. */
const LAST_LOOK_MS = 3000;
/** Without a first look there is nothing to answer with, so it gets this long even in a shorter wait. */
const FIRST_LOOK_MS = 10_000;
/** Where looks are slow, the last one starts early enough to end about this long after the wait. */
const USUAL_OVERRUN_MS = 500;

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
  const fix = "Try again, or leave waitSeconds out to give one look all the time that it needs.";
  const late = new ToolError({ code: "timeout", message: "No answer came within the wait.", fix, retryable: true });
  return attempt(within(ms, look, late));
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
  if (seconds === 0) return await polling.look();
  const endsAt = deadline + LAST_LOOK_MS;
  const first = await inTime(polling.look(), Math.max(endsAt, startedAt + FIRST_LOOK_MS) - Date.now());
  if (first instanceof ToolError) throw first;
  let seen: T = first;
  let fault: ToolError | undefined;
  let lastLookAt = deadline;
  for (let pause = FIRST_PAUSE_MS; !polling.isDone(seen) && Date.now() < lastLookAt; pause *= 2) {
    context.progress((Date.now() - startedAt) / 1000, seconds, message);
    const asked = (fault?.details.retryAfterSeconds ?? 0) * 1000;
    if (Date.now() + asked > deadline) break;
    const left = lastLookAt - Date.now();
    // After a fault the connection that would announce news may be down, and would end each pause at once.
    if (polling.pause && !fault) await inTime(attempt(polling.pause(Math.min(left, LONGEST_SILENCE_MS))), left);
    else await sleep(Math.max(Math.min(pause, LONGEST_PAUSE_MS, left), asked), context.signal);
    context.signal.throwIfAborted();
    const lookedAt = Date.now();
    const next = await inTime(attempt(polling.look()), endsAt - lookedAt);
    fault = next instanceof ToolError ? next : undefined;
    if (!(next instanceof ToolError)) seen = next;
    else if (!next.details.retryable) throw next;
    lastLookAt = deadline - (fault ? 0 : Math.max(0, Date.now() - lookedAt - USUAL_OVERRUN_MS));
  }
  if (fault) {
    const { code, retryAfterSeconds } = fault.details;
    const wait = retryAfterSeconds ? ` Do not look again for ${retryAfterSeconds} seconds.` : "";
    context.warn(`The last look failed (${code}), so this may be out of date.${wait}`);
  }
  return seen;
}
