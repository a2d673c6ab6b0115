// Nearly every deadline is met, and a timer for each took a twenty-fifth of a call's time. Deadlines of one length pass
// in the order in which they were set, so they can share a timer.
import { setTimeout } from "node:timers";

interface Queue {
  /** What to do when each deadline passes, and when that is. The soonest comes first. */
  waiting: Map<() => void, number>;
  timer?: ReturnType<typeof setTimeout>;
}

const queues = new Map<number, Queue>();

function expire(queue: Queue): void {
  for (const [onLate, dueAt] of queue.waiting) {
    const left = dueAt - performance.now();
    if (left > 0) return void (queue.timer = setTimeout(expire, left, queue));
    queue.waiting.delete(onLate);
    onLate();
  }
  queue.timer = undefined;
}

/** Calls `onLate` after `ms`, unless the function that it returns is called first. `ms` should be one of a few values. */
export function setDeadline(ms: number, onLate: () => void): () => void {
  if (!queues.has(ms)) queues.set(ms, { waiting: new Map() });
  const queue = queues.get(ms)!;
  queue.waiting.set(onLate, performance.now() + ms);
  (queue.timer ??= setTimeout(expire, ms, queue)).ref();
  return () => {
    queue.waiting.delete(onLate);
    // A timer that waits for nothing must not keep the process alive.
    if (queue.waiting.size === 0) queue.timer?.unref();
  };
}
