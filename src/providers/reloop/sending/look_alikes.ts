import { type OutgoingMail, REPEAT_WINDOW_MS } from "../../../backend/sending.ts";
import { attempt, hasCode, ToolError } from "../../../support/errors.ts";
import { resembles, searchFor, topicOf } from "./likeness.ts";
import type { Logged, LogPage, SentLog } from "./log.ts";

/** Where the log stood at some moment: at its newest look-alike, if it had any. */
export interface LogPosition {
  newestId?: string;
}

const LOG_PAGE = 100;

/** The last hour's mail with one mail's sender, recipients and subject, read in two requests at most. */
export class LookAlikes {
  #page: LogPage | undefined;
  /** After a failure that the sent list would meet too, a send should not wait for it a second time. */
  #isOutOfReach = false;

  constructor(
    private readonly log: SentLog,
    private readonly mail: OutgoingMail,
    private readonly isAnothers: (logId: string) => boolean,
  ) {}

  /** Whether the list was read, and held every look-alike. */
  get isWhole(): boolean {
    return this.#page?.isWhole ?? false;
  }

  /** Undefined when the list could not be read. */
  get position(): LogPosition | undefined {
    return this.#page && { newestId: this.#page.mails[0]?.id };
  }

  /** Reads the log's list, which has no bodies. */
  async list(): Promise<Logged[]> {
    const search = searchFor(topicOf(this.mail.subject, this.mail));
    const since = new Date(Date.now() - REPEAT_WINDOW_MS).toISOString();
    const page = await attempt(this.log.list({ search, start_date: since, limit: LOG_PAGE }));
    this.#isOutOfReach = hasCode(page, "timeout", "network_error", "unauthorized", "rate_limited");
    if (!(page instanceof ToolError)) this.#page = { ...page, mails: this.#recentAmong(page.mails) };
    return this.#unclaimed(this.#page?.mails ?? []);
  }

  /** The listed mail that is newer than `position`. Undefined when the list could not be read. */
  since({ newestId }: LogPosition): Logged[] | undefined {
    if (!this.#page) return undefined;
    const { mails } = this.#page;
    const seenFrom = mails.findIndex(({ id }) => id === newestId);
    return this.#unclaimed(seenFrom < 0 ? mails : mails.slice(0, seenFrom));
  }

  /** Whole logs: of a lone suspect by its id, and otherwise of whichever look-alikes the sent list still shows. */
  async read(suspects: Logged[]): Promise<Logged[]> {
    if (this.#isOutOfReach || (this.isWhole && suspects.length === 0)) return [];
    const read = await attempt(
      this.isWhole && suspects.length === 1
        ? this.log.get(suspects[0]!.id).then((logged) => [logged])
        : this.log.newest(searchFor((this.mail.asGiven ?? this.mail).text ?? topicOf(this.mail.subject, this.mail))),
    );
    return read instanceof ToolError ? [] : this.#unclaimed(this.#recentAmong(read));
  }

  #recentAmong(mails: Logged[]): Logged[] {
    const since = Date.now() - REPEAT_WINDOW_MS;
    return mails.filter((logged) => Date.parse(logged.createdAt ?? "") > since && resembles(logged, this.mail));
  }

  #unclaimed(mails: Logged[]): Logged[] {
    return mails.filter(({ id }) => !this.isAnothers(id));
  }
}
