import type { MessageFilter } from "../../../backend/finding.ts";
import type { ImapCall } from "../context.ts";
import type { Connection } from "../session/connection.ts";
import { meansAll, scopeOf } from "./scope.ts";

/**
 * How soon to look again where the server is not watching: it has no IDLE, or another call took the connection. Two
 * waiting calls would otherwise wake each other without pause.
 */
const UNWATCHED_MS = 1000;
/** Only one folder can be watched, and a rule on the server may file new mail in any other. */
const OTHER_FOLDERS_MS = 3000;

/** Resolves when the open folder grows, the connection ends, the call is cancelled or the time is up. */
function watch({ client }: Connection, ms: number, signal: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const wake = (): void => resolve();
  const timers = [setTimeout(wake, signal.aborted ? 0 : ms)];
  let isOver = false;
  client.on("exists", wake).on("close", wake);
  signal.addEventListener("abort", wake);
  // IDLE is left running, since the next command ends it.
  const idling = client.capabilities.has("IDLE") ? client.idle().catch(() => {}) : Promise.resolve();
  idling.then(() => {
    if (!isOver) timers.push(setTimeout(wake, UNWATCHED_MS));
  });
  return promise.finally(() => {
    isOver = true;
    timers.forEach((timer) => clearTimeout(timer));
    client.off("exists", wake).off("close", wake);
    signal.removeEventListener("abort", wake);
  });
}

/** Waits for mail in the filter's main folder, without keeping the connection from other calls. */
export async function awaitArrival(
  filter: MessageFilter,
  ms: number,
  { session, call, listedUpTo }: ImapCall,
): Promise<void> {
  const isWide = filter.threadId !== undefined || meansAll(filter.folder);
  // The wait is wrapped in an object so that the turn on the connection does not last as long as it does.
  const { waiting } = await session.read<{ waiting?: Promise<void> }>(async (connection) => {
    const [main] = isWide ? [] : (await scopeOf(connection, filter)).covered;
    const place = await connection.open(main?.folder.path ?? "INBOX");
    const listed = listedUpTo.get(place.path);
    const hasArrived = listed !== undefined && await connection.nextUid(place) !== listed;
    return hasArrived ? {} : { waiting: watch(connection, isWide ? Math.min(ms, OTHER_FOLDERS_MS) : ms, call.signal) };
  }, call.signal);
  await waiting;
}
