import type { Account } from "../../../config/account.ts";
import { hasCode, ToolError } from "../../../support/errors.ts";
import type { Connection } from "./connection.ts";
import { failureOf } from "./failures.ts";

/** How long a connection that is in doubt gets to show a sign of life. Giving up wrongly costs only a new login. */
export const SIGN_OF_LIFE_MS = 2000;
const TICK_MS = 100;
/** A tick that comes this late shows that the machine has slept. */
const SLEEP_MS = 10_000;
/** Less than this is no progress, so that a server cannot hold a call by trickling bytes. */
const LEAST_BYTES = 1000;
/** How far an upload has got cannot be seen, so its silence may last a second longer for every 30 kB. */
const SENT_BYTES_PER_MS = 30;

/** The connection was lost while the machine slept, which says nothing about the server. */
export class LostInSleep extends ToolError {}

/** Runs work until the server has been silent for too long. Closing the connection is the only way to end a command. */
export async function timed<T>(
  connection: Connection,
  account: Account,
  work: (connection: Connection) => Promise<T>,
  limitMs: number = account.timeoutMs,
): Promise<T> {
  const progress = ({ client }: Connection) => ({ answer: client.lastAnswer, ...client.stats() });
  let last = progress(connection);
  let [tickedAt, leftMs, hasSlept, isLate] = [Date.now(), limitMs, false, false];
  // Ticks are counted, and no clock is read for the limit, so the time in which this process could not listen is free.
  const timer = setInterval(() => {
    const now = progress(connection);
    leftMs -= TICK_MS;
    if (now.answer !== last.answer || now.received - last.received >= LEAST_BYTES) [last, leftMs] = [now, limitMs];
    if (Date.now() - tickedAt > SLEEP_MS) [hasSlept, leftMs] = [true, Math.min(leftMs, SIGN_OF_LIFE_MS)];
    tickedAt = Date.now();
    isLate ||= leftMs + (now.sent - now.answer.sent) / SENT_BYTES_PER_MS <= 0;
    if (isLate) connection.close();
  }, TICK_MS);
  try {
    return await work(connection);
  } catch (thrown) {
    const error = isLate ? failureOf(Object.assign(new Error(), { code: "ETIMEDOUT" }), account) : thrown;
    hasSlept ||= Date.now() - tickedAt > SLEEP_MS;
    throw hasSlept && hasCode(error, "network_error", "timeout") ? new LostInSleep(error.details) : error;
  } finally {
    clearInterval(timer);
  }
}
