import type { MessageQuery } from "../../../backend/finding.ts";
import { personWords, wordsOf } from "../../../backend/matching.ts";
import type { Message } from "../../../backend/message.ts";
import { attempt, ToolError } from "../../../support/errors.ts";
import { isTooLarge } from "../failures.ts";
import { readListedMessage } from "../message_wire.ts";
import type { Requester } from "../request.ts";
import { list, malformed, text, texts, type Wire } from "../wire.ts";
import { type Place, rowOf, rowsPast } from "./cursor.ts";

/** What Reloop itself can filter the list by. */
export interface ListFilter {
  mailboxId?: string;
  q?: string;
  isSpam?: boolean;
}

/** One entry of the list: a mail, or the gap that one leaves. */
export interface Entry extends Place {
  message?: Message;
  /** The Message-ID that the mail answers, as its sender wrote it. */
  parent?: string;
  gap?: "too_large" | "broken";
}

interface Page {
  entries: Entry[];
  isLast: boolean;
}

/** A search for a time stops once it is this close, since reading on then costs less than asking again. */
const CLOSE_ENOUGH = 25;
const MAX_OFFSET = 10_000_000;

/**
 * The one piece of text that Reloop is asked for, since it takes no more: the longest word, as the likeliest to be
 * rare. The sender goes first, because that leaves every word of `search` free to be anywhere in the text.
 */
export function narrowingWord({ from, search }: Pick<MessageQuery, "from" | "search">): string | undefined {
  const [longest] = (from ? personWords(from) : wordsOf(search)).sort((one, other) => other.length - one.length);
  // Reloop reads a backslash as an escape, and an underscore as any character.
  return longest?.replaceAll("\\", "_");
}

function gapAt(position: number, gap: Entry["gap"]): Entry {
  return { position, gap, at: NaN, key: NaN };
}

function readEntry(item: unknown, position: number): Entry {
  const message = readListedMessage(item);
  if (!message) return gapAt(position, "broken");
  const { inReplyTo, references } = item as Wire;
  return { ...rowOf(message, position), parent: text(inReplyTo) ?? texts(references)[0] };
}

/**
 * Reloop's list of received mail, newest first. Offsets shift as mail arrives or leaves, so each page overlaps the
 * one before by a mail, and a shift is noticed. The list carries whole bodies, so pages start small and then grow.
 */
export class MessageList {
  constructor(
    private readonly request: Requester,
    private readonly filter: ListFilter,
    private pageSize: number,
    private readonly maxPageSize: number = 50,
  ) {}

  /** The entries from an offset on. */
  async *from(offset: number): AsyncGenerator<Entry> {
    yield* this.onward(await this.page(offset));
  }

  /** The entries that follow a place, wherever it is by now. */
  async *after(place: Place): AsyncGenerator<Entry> {
    yield* this.onward(await this.page(place.position, 1), place);
  }

  /** The entries from the first that is no newer than `time`. */
  async *notAfter(time: number): AsyncGenerator<Entry> {
    const top = await this.page(0);
    const last = top.entries.at(-1);
    const isFarther = last && !top.isLast && last.at > time;
    const page = isFarther ? await this.pageBefore(time, last.position) : top;
    for await (const entry of this.onward(page)) if (!(entry.at > time)) yield entry;
  }

  /** Goes on from a page, which should hold the place that was last given out, if there is one. */
  private async *onward(page: Page, given?: Place): AsyncGenerator<Entry> {
    let emptyPages = 0;
    while (true) {
      const start = page.entries.findIndex(({ key }) => key === given?.key) + 1;
      if (given && start === 0) return yield* this.findAgain(given);
      yield* page.entries.slice(start);
      const last = page.entries.at(-1);
      if (!last || page.isLast) return;
      emptyPages = start < page.entries.length ? 0 : emptyPages + 1;
      // A gap cannot be recognised again, and the mail before a huge one never shares a page with it.
      given = last.gap || emptyPages > 1 ? undefined : last;
      page = given ? await this.page(last.position, 1) : await this.page(last.position + 1);
    }
  }

  private async *findAgain(place: Place): AsyncGenerator<Entry> {
    const page = await this.pageBefore(place.at, place.position);
    yield* rowsPast(this.onward(page), place, (ties) => this.tiesAfter(place, ties));
  }

  /** A mail that left the list because its spam flag changed still has its place in the list of all mail. */
  private async tiesAfter(place: Place, ties: Entry[]): Promise<Entry[]> {
    if (ties.length === 0 || this.filter.isSpam === undefined) return ties;
    const all = new MessageList(this.request, { ...this.filter, isSpam: undefined }, this.maxPageSize);
    const shown = new Set<number>();
    for await (const { key, at } of all.notAfter(place.at)) {
      if (key === place.key) return ties.filter((tie) => !shown.has(tie.key));
      if (at < place.at) break;
      shown.add(key);
    }
    return ties;
  }

  /** A page that starts before all mail of `time`. Mail can leave during the search, and then it is done again. */
  private async pageBefore(time: number, guess: number): Promise<Page> {
    const offset = await this.offsetBefore(time, guess);
    const page = await this.page(offset);
    const isTooFar = offset > 0 && (page.entries[0]?.at ?? -Infinity) <= time;
    return isTooFar ? this.pageBefore(time, offset) : page;
  }

  /** An offset shortly before the first mail that is no newer than `time`, in steps that double away from a guess. */
  private async offsetBefore(time: number, guess: number): Promise<number> {
    const isNewer = async (offset: number): Promise<boolean> => {
      if (offset > MAX_OFFSET) malformed("a list that ends");
      return offset <= 0 || ((await this.read(offset, 1)).entries[0]?.at ?? NaN) > time;
    };
    const isFarther = await isNewer(guess);
    let step = isFarther ? CLOSE_ENOUGH : -CLOSE_ENOUGH;
    for (; await isNewer(guess + step) === isFarther; step *= 2) guess += step;
    let [low, high] = isFarther ? [guess, guess + step] : [guess + step, guess];
    while (high - low > CLOSE_ENOUGH) {
      const middle = Math.floor((low + high) / 2);
      if (await isNewer(middle)) low = middle;
      else high = middle;
    }
    return Math.max(0, low);
  }

  private async page(offset: number, overlap: number = 0): Promise<Page> {
    const page = await this.read(offset, Math.min(this.pageSize + overlap, this.maxPageSize));
    this.pageSize = 2 * Math.max(1, page.entries.length);
    return page;
  }

  /** A page past the size cap is asked for again, shorter, so that one mail cannot block the rest. */
  private async read(offset: number, limit: number): Promise<Page> {
    const items = await attempt(this.request({
      path: "/api/inbox/v1/messages",
      query: { ...this.filter, limit, offset },
      read: (body) => list(body, "a list of messages"),
    }));
    if (!(items instanceof ToolError)) {
      return { entries: items.map((item, index) => readEntry(item, offset + index)), isLast: items.length < limit };
    }
    if (!isTooLarge(items)) throw items;
    return limit > 1
      ? this.read(offset, Math.ceil(limit / 4))
      : { entries: [gapAt(offset, "too_large")], isLast: false };
  }
}
