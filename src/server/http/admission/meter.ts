import type { Fetch } from "../../../backend/provider.ts";
import type { Reader } from "../../../files/types.ts";
import { chunkReader, exactSize, SMALL_BODY_BYTES } from "../../../support/capped_body.ts";
import { noRoom } from "../../../support/room.ts";
import type { Capacity } from "./capacity.ts";
import type { Ticket } from "./ticket.ts";

/** The replies that one request has drawn from the mail service. */
interface ReplyBytes {
  ticket: Ticket;
  /** The bytes so far of those that are still arriving. */
  arriving: number;
  /** A call keeps what it makes of one reply while it reads the next. The sum would grow with every poll. */
  largest: number;
}

/** A write has happened by the time its reply is refused, so it must fail as a broken connection does. */
function refusal(isRead: boolean): Error {
  return isRead ? noRoom() : new Error(noRoom().message);
}

/** Each chunk is read over the last, so the result is only for a reader that copies as it goes, as `readCapped` does. */
function counted(
  body: ReadableStream<Uint8Array>,
  declared: number,
  replies: ReplyBytes,
  isRead: boolean,
): ReadableStream<Uint8Array> {
  const reader = chunkReader(body);
  let received = 0;
  let size = 0;
  const drop = (): Promise<void> => {
    replies.arriving -= size;
    size = 0;
    replies.ticket.hold("replyBytes", replies.arriving + replies.largest);
    return reader.cancel().catch(() => {});
  };
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const { done, value } = await reader.read();
      if (done) {
        replies.largest = Math.max(replies.largest, size);
        controller.close();
        return await drop();
      }
      received += value.length;
      // Counting a declared length from the start refuses at once what would otherwise be half read first.
      const more = Math.max(declared, received) - size;
      try {
        replies.ticket.hold("replyBytes", replies.arriving + replies.largest + more);
      } catch {
        controller.error(refusal(isRead));
        return await drop();
      }
      size += more;
      replies.arriving += more;
      controller.enqueue(value);
    },
    cancel: drop,
  }, { highWaterMark: 0 });
}

/** Charges the work that one request causes to its ticket. */
export class Meter {
  readonly #replies: ReplyBytes;

  constructor(ticket: Ticket, private readonly capacity: Capacity) {
    this.#replies = { ticket, arriving: 0, largest: 0 };
  }

  /** A `fetch` that counts the bytes of each reply, and notes whether the service took the caller's key. */
  fetch(inner: Fetch = fetch): Fetch {
    return (url, init) => this.#count(inner(url, init), init.method === "GET");
  }

  async #count(pending: Promise<Response>, isRead: boolean): Promise<Response> {
    const response = await this.#retaining(pending);
    const { ok, status } = response;
    if (ok || status === 401) this.capacity.note(this.#replies.ticket.callerId, ok);
    const size = exactSize(response);
    if ((size ?? Infinity) <= SMALL_BODY_BYTES || !response.body) return response;
    return new Response(counted(response.body, size ?? 0, this.#replies, isRead), response);
  }

  /** A reader whose waiting work stays counted when its caller has hung up. */
  reader(reader: Reader): Reader {
    return {
      body: (...job) => this.#retaining(reader.body(...job)),
      unpack: (...job) => this.#retaining(reader.unpack(...job)),
      file: (...job) => this.#retaining(reader.file(...job)),
    };
  }

  async #retaining<T>(work: Promise<T>): Promise<T> {
    const release = this.#replies.ticket.retain();
    try {
      return await work;
    } finally {
      release();
    }
  }
}
