import { Turns } from "../support/turns.ts";
import { MAX_TEXT_LENGTH } from "./limits.ts";
import type { ShownFile } from "./types.ts";

/** In characters, which take two bytes each at most. */
const MOST = { all: 4 * MAX_TEXT_LENGTH, caller: 2.5 * MAX_TEXT_LENGTH };
/** What an entry counts for besides its text. It bounds their number too. */
const ENTRY_LENGTH = 8000;
const UNUSED_MS = 10 * 60_000;

/** The reading that is kept under a key, or else the one that `read` gives. Calls with one key read only once. */
export type ReadOnce = (key: string, read: () => Promise<ShownFile>) => Promise<ShownFile>;

interface Entry {
  callerId: string;
  shown: ShownFile;
  usedAt: number;
}

/** The files that were read lately, so that their pages come from one reading. No caller gets another's. */
export class Readings {
  /** The one that has gone unused the longest comes first. */
  readonly #entries = new Map<string, Entry>();
  readonly #turns = new Turns();

  /** One caller's share. */
  of(callerId: string): ReadOnce {
    return (name, read) => {
      const key = JSON.stringify([callerId, name]);
      return this.#turns.take(key, async () => {
        const known = this.#entries.get(key);
        const shown = known && Date.now() - known.usedAt < UNUSED_MS ? known.shown : await read();
        this.#entries.delete(key);
        // A picture is handed on as its bytes, which are not kept. A file that ran out of time may do better next time.
        if (!shown.imageType && !shown.unreadable) this.#entries.set(key, { callerId, shown, usedAt: Date.now() });
        this.#trim(MOST.caller, (entry) => entry.callerId === callerId);
        this.#trim(MOST.all, () => true);
        return shown;
      });
    };
  }

  #trim(most: number, counts: (entry: Entry) => boolean): void {
    let length = 0;
    for (const [key, entry] of [...this.#entries].filter(([, entry]) => counts(entry)).reverse()) {
      length += entry.shown.body.length + JSON.stringify(entry.shown.inner ?? "").length + ENTRY_LENGTH;
      if (length > most || Date.now() - entry.usedAt >= UNUSED_MS) this.#entries.delete(key);
    }
  }
}
