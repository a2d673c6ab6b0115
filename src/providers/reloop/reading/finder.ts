import type { Found, MessageQuery, Position } from "../../../backend/finding.ts";
import { addressIn, countBy, isNarrowed, matches } from "../../../backend/matching.ts";
import type { Message } from "../../../backend/message.ts";
import type { Call } from "../../../backend/provider.ts";
import { attempt, ToolError } from "../../../support/errors.ts";
import type { Requester } from "../request.ts";
import { type Answered, Answers } from "./answers.ts";
import { type Listed, MOST_MAILS, type Scan } from "./cursor.ts";
import { describeScope } from "./folders.ts";
import { type ListHeaders, MOST_RAW_MAILS } from "./list_headers.ts";
import { scanFolder, scanThread } from "./lists.ts";
import { fetchMessage } from "./lookups.ts";
import { tallyOf } from "./sent.ts";
import { Threads } from "./threads.ts";
import { lastAmong } from "./unanswered.ts";

/** New mail arrives at the top, so the later looks of a wait need not go deep. */
const MOST_ON_REPEAT = 24;
/** The first page of a list that is gone through to its end. */
const COUNTING_BATCH = 50;
/** No digest shows more bodies than this. */
const KEPT_BODIES = 26;
/** A digest may have no room for more rows than this, whatever its limit. */
const SURELY_SHOWN = 8;

type Match = Listed & { message: Message };

/** The matches in as much of a list as was gone through, and the last place in it. */
interface Gathered {
  found: Match[];
  last?: Listed;
  hasEnded: boolean;
}

/** Answers questions about many mails from Reloop's lists, which have whole bodies and few filters. */
export class Finder {
  /** The bodies that came with the first rows, by id. */
  readonly #bodies = new Map<string, Pick<Message, "text" | "html">>();

  constructor(
    private readonly request: Requester,
    private readonly call: Call,
    private readonly listHeaders: ListHeaders,
    private readonly answered: Answered,
    private readonly readThread: (id: string, gaps: Set<string>) => Promise<Message[]>,
  ) {}

  async find(query: MessageQuery): Promise<Found> {
    const { purpose, limit, cursor, threadId, isRepeat, only = [] } = query;
    const folder = query.folder.toLowerCase() === "all" ? "all" : query.folder;
    const offset = purpose === "senders" ? 0 : query.offset ?? 0;
    const isFromTop = cursor === undefined && offset === 0;
    // These take further requests, so they are checked only on the mail that meets the rest.
    const costly = only.filter((condition) =>
      condition === "lists" || condition === "people" || condition === "unanswered"
    );
    const goesToEnd = costly.length > 0 || threadId !== undefined ||
      (isFromTop && !isRepeat && (purpose !== "latest" || isNarrowed(query)));
    const scan: Scan = {
      ...query,
      folder,
      offset,
      only: only.filter((condition) => !(costly as string[]).includes(condition)),
      receivedOnly: query.receivedOnly || only.includes("lists") || (only.includes("unanswered") && folder !== "sent"),
      batch: isRepeat ? MOST_ON_REPEAT + 1 : goesToEnd || isNarrowed(query) ? COUNTING_BATCH : limit + 1,
      most: isRepeat ? MOST_ON_REPEAT : MOST_MAILS,
      gaps: new Set(),
    };
    const threads = new Threads(this.request, query.mailboxId);
    const list = threadId === undefined
      ? scanFolder(this.request, threads, scan)
      : scanThread(await this.readThread(threadId, scan.gaps), scan);
    const { found: candidates, last, hasEnded } = await this.#gather(list, goesToEnd ? Infinity : limit + 1);
    const meeting = new Set(await this.#meeting(candidates.map(({ message }) => message), costly, threads, scan.gaps));
    const found = candidates.filter(({ message }) => meeting.has(message));
    const mails = found.map(({ message }) => message);
    const isCounted = isFromTop && hasEnded && !(isRepeat && scan.isCutShort);
    if (isCounted && folder === "sent" && query.since !== undefined && mails.length > Math.min(limit, SURELY_SHOWN)) {
      this.call.warn(tallyOf(mails));
    }

    const rows = purpose === "senders" ? [] : mails.slice(0, limit);
    if (purpose === "latest" && threadId === undefined) {
      const answers = new Answers(this.request, this.call, threads, this.answered, query.mailboxId);
      for (const row of rows) if (!row.sent) row.answered = await answers.isAnswered(row);
    }
    return {
      rows,
      senders: purpose === "senders" ? await this.#sendersOf(mails, query) : undefined,
      after(shown): Promise<Position | undefined> {
        const [before, next] = shown < found.length
          ? [found[shown - 1], found[shown]]
          : [scan.isCutShort ? last : undefined];
        const place = next ? next.position : before?.position === undefined ? undefined : before.position + 1;
        return Promise.resolve(before && { cursor: before.cursor, offset: cursor === undefined ? place : undefined });
      },
      matched: isCounted ? { count: mails.length, set: mails.map(({ id }) => id) } : undefined,
      scope: describeScope({ ...query, folder }),
      gaps: [...scan.gaps],
    };
  }

  async load(rows: Message[]): Promise<Message[]> {
    const loaded: Message[] = [];
    for (const row of rows) {
      const body = this.#bodies.get(row.id) ?? await attempt(fetchMessage(this.request, row.id));
      if (body instanceof ToolError) this.call.warn("The text of some mail could not be fetched, so its row has none.");
      // The log's list gives a sent mail without its copies and files too.
      loaded.push(
        body instanceof ToolError
          ? row
          : { ...row, ...row.sent ? body : { text: body.text, html: body.html }, threadId: row.threadId },
      );
    }
    return loaded;
  }

  /** Takes up to `most` matches from a list. Only the first few keep their bodies, so memory does not grow with it. */
  async #gather(list: AsyncIterable<Listed> | Listed[], most: number): Promise<Gathered> {
    const found: Match[] = [];
    let last: Listed | undefined;
    for await (const listed of list) {
      last = { ...listed, message: undefined };
      if (!listed.message) continue;
      const { text, html, ...message } = listed.message;
      const hasBody = text !== undefined || html !== undefined || !message.sent || message.status === "draft";
      if (found.length < KEPT_BODIES && hasBody) this.#bodies.set(message.id, { text, html });
      if (found.push({ ...listed, message }) === most) return { found, last, hasEnded: false };
    }
    return { found, last, hasEnded: true };
  }

  async #meeting(
    mails: Message[],
    conditions: NonNullable<MessageQuery["only"]>,
    threads: Threads,
    gaps: Set<string>,
  ): Promise<Message[]> {
    if (conditions.includes("unanswered")) mails = await lastAmong(mails, this.request, threads, this.call, gaps);
    if (!conditions.includes("lists") && !conditions.includes("people")) return mails;
    const told = await this.listHeaders.addTo(mails, this.call);
    if (told.size < mails.length) {
      gaps.add(
        `${
          mails.length - told.size
        } mails were not checked for being bulk mail. Reloop takes a request for each, and ` +
          `one call makes ${MOST_RAW_MAILS}. Ask again in a minute to go on.`,
      );
    }
    return mails.filter((mail) => told.has(mail) && matches(mail, { only: conditions }));
  }

  async #sendersOf(mails: Message[], { folder, threadId, offset = 0, limit }: MessageQuery): Promise<Found["senders"]> {
    const isOurs = threadId === undefined && (folder === "sent" || folder === "drafts");
    const newestFirst = threadId === undefined ? mails : mails.toReversed();
    const counts = countBy(
      newestFirst,
      ({ from, to, cc, bcc }) => (isOurs ? [...to, ...cc, ...bcc] : [from]).map(addressIn),
    );
    const page = counts.slice(offset, offset + limit);
    await this.listHeaders.addTo(page.map(({ latest }) => latest), this.call, { evenIfKindIsKnown: true });
    return { page, count: counts.length };
  }
}
