/** How long one piece of work should hold the connection, which other calls wait for. */
const PIECE_MS = 300;
const SMALLEST = 100;

/** The UIDs of one folder that some work has yet to go through. It takes them from the end, where the newest are. */
export interface Pending {
  uids: number[];
}

/**
 * Goes through several folders' UIDs a piece at a time, each folder in turn, until all are done or the time is up. So
 * small folders are finished first, and what is left is the oldest mail of the large ones.
 */
export async function inRounds<P extends Pending>(
  all: P[],
  { deadline, largest, isDone }: { deadline: number; largest: number; isDone?(): boolean | undefined },
  work: (pending: P, uids: number[]) => Promise<number | void>,
): Promise<void> {
  let size = 2 * SMALLEST;
  while (all.some(({ uids }) => uids.length > 0)) {
    for (const pending of all.filter(({ uids }) => uids.length > 0)) {
      if (performance.now() > deadline || isDone?.()) return;
      const piece = pending.uids.slice(-size);
      const startedAt = performance.now();
      // Work that waited for its turn says how long it really took.
      const ms = await work(pending, piece) ?? performance.now() - startedAt;
      pending.uids.length = Math.max(0, pending.uids.length - piece.length);
      if (ms > 2 * PIECE_MS) size = Math.max(SMALLEST, Math.floor(size / 2));
      else if (ms < PIECE_MS && piece.length === size) size = Math.min(largest, 2 * size);
    }
  }
}
