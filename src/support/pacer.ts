/** How long one call may hold the thread before others get a turn. */
const SLICE_MS = 10;

/**
 * Makes a function to await between pieces of heavy work. Awaiting a promise alone lets no socket be read, so once a
 * slice is used up it waits for a timer. It throws when the call has been cancelled.
 */
export function createPacer(signal: AbortSignal): () => Promise<void> {
  let sliceStart = performance.now();
  return async () => {
    if (performance.now() - sliceStart > SLICE_MS) {
      await new Promise((resolve) => setTimeout(resolve));
      sliceStart = performance.now();
    }
    signal.throwIfAborted();
  };
}
