import type { Inbox } from "../backend/inbox.ts";
import type { Message } from "../backend/message.ts";
import { SMALL_BODY_BYTES } from "../support/capped_body.ts";
import { watchGarbage } from "../support/garbage.ts";
import { Room } from "../support/room.ts";

const MB = 1024 * 1024;
/** What one caller's calls may hold between them. An own mailbox has one caller, so there this bounds the process. */
const MOST = { fileBytes: 32 * MB, textLength: 16 * MB };
/** What bodies count for until they have come, since their size is not known beforehand. */
const EXPECTED_TEXT_LENGTH = 6 * MB;
/** Well within the minute for which clients wait for a call. */
const WAIT_MS = 20_000;
/** A call that holds less leaves too little behind to be worth a collection. */
const WATCHED_FROM = MB;

interface Rooms {
  files: Room;
  texts: Room;
  calls: number;
}

function lengthOf(mails: Message[]): number {
  return mails.reduce((sum, { html, text }) => sum + (html?.length ?? 0) + (text?.length ?? 0), 0);
}

/** The mail and files that one call has in memory. A small amount is not counted. */
export class Holding {
  #stopWatching?: () => void;
  /** A tool can leave a fetch running, which must take nothing once the call has ended. */
  #isOver = false;
  /** A call is mostly done with one answer when it asks for the next, so only its largest counts. */
  #largestText = 0;

  constructor(
    private readonly rooms: Rooms,
    private readonly signal: AbortSignal,
    private readonly onEnd: () => void,
  ) {}

  /** Waits for room for files that are about to be fetched. It is kept until it is disposed of, or the call ends. */
  async reserve(size: number): Promise<Disposable> {
    const { files } = this.rooms;
    const bytes = size > SMALL_BODY_BYTES ? size : 0;
    await files.waitToHold(this, files.heldBy(this) + bytes, WAIT_MS, this.signal);
    this.#watch(files.heldBy(this));
    return { [Symbol.dispose]: () => files.set(this, Math.max(0, files.heldBy(this) - bytes)) };
  }

  /** An inbox that waits for room before it fetches bodies, and counts those that it gives. */
  counting(inbox: Inbox): Inbox {
    const counted: Partial<Inbox> = {
      get: (id) => this.#count(() => inbox.get(id), (mail) => [mail]),
      load: (rows) => rows.length === 0 ? inbox.load(rows) : this.#count(() => inbox.load(rows), (mails) => mails),
      thread: (id, options) => this.#count(() => inbox.thread(id, options), ({ messages }) => messages),
    };
    return new Proxy(inbox, { get: (_, name: keyof Inbox) => counted[name] ?? inbox[name]?.bind(inbox) });
  }

  [Symbol.dispose](): void {
    this.#isOver = true;
    this.rooms.files.set(this, 0);
    this.rooms.texts.set(this, 0);
    this.#stopWatching?.();
    this.onEnd();
  }

  async #count<T>(fetch: () => Promise<T>, mailsIn: (answer: T) => Message[]): Promise<T> {
    const { texts, files } = this.rooms;
    // A call that holds something goes ahead, since those that it would wait for may be waiting for it.
    if (texts.heldBy(this) + files.heldBy(this) === 0) {
      await texts.waitToHold(this, EXPECTED_TEXT_LENGTH, WAIT_MS, this.signal);
    }
    try {
      const answer = await fetch();
      this.#largestText = Math.max(this.#largestText, lengthOf(mailsIn(answer)) - SMALL_BODY_BYTES);
      this.#watch(this.#largestText);
      return answer;
    } finally {
      texts.set(this, this.#isOver ? 0 : this.#largestText);
    }
  }

  #watch(held: number): void {
    if (held >= WATCHED_FROM && !this.#isOver) this.#stopWatching ??= watchGarbage();
  }
}

/** Makes the function that opens a call's holding, in the rooms that it shares with its caller's other calls. */
export function createHoldings(): (callerId: string, signal: AbortSignal) => Holding {
  const byCaller = new Map<string, Rooms>();
  return (callerId, signal) => {
    const rooms = byCaller.get(callerId) ??
      { files: new Room(MOST.fileBytes), texts: new Room(MOST.textLength), calls: 0 };
    byCaller.set(callerId, rooms);
    rooms.calls++;
    return new Holding(rooms, signal, () => --rooms.calls === 0 && byCaller.delete(callerId));
  };
}
