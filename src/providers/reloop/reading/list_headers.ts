import { kindOf } from "../../../backend/automatic_mail.ts";
import { runBatch } from "../../../backend/batch.ts";
import type { Message } from "../../../backend/message.ts";
import type { Call } from "../../../backend/provider.ts";
import type { Table } from "../../../store/mod.ts";
import type { Requester } from "../request.ts";
import { RawMail, weightOf } from "./raw_mail.ts";

/** Each takes a request, and Reloop allows 600 a minute. */
export const MOST_RAW_MAILS = 250;
/** A heavier mail is not fetched a second time only for its headers. */
const MAX_WEIGHT = 1_000_000;

/** A mail's headers never change, so a further call goes on where the last one stopped. They stay in memory. */
export const LIST_HEADERS = { name: "list headers", lifetimeMs: 3600_000, inMemory: { perOwner: 2000, inAll: 10_000 } };

/** The `List-` headers and others that tell bulk mail, which Reloop keeps only in the raw mail. */
export class ListHeaders {
  constructor(
    private readonly request: Requester,
    private readonly known: Table<Record<string, string>>,
    private readonly callerId: string,
  ) {}

  /** All of a mail's telling headers. A heavy mail keeps the few that Reloop lists. */
  async of(message: Message): Promise<Message["headers"]> {
    if (message.sent || weightOf(message) > MAX_WEIGHT) return message.headers;
    const headers = this.known.get(this.callerId, message.id) ?? await new RawMail(this.request).headers(message);
    this.known.set(this.callerId, message.id, headers);
    return { ...message.headers, ...headers };
  }

  /** Gives as many of `mails` their headers as one call can, and returns those whose kind is then known. */
  async addTo(mails: Message[], call: Call, { evenIfKindIsKnown = false } = {}): Promise<Set<Message>> {
    const done = new Set(mails.filter((mail) => mail.sent || (!evenIfKindIsKnown && kindOf(mail))));
    const [atHand, toFetch] = [true, false].map((isKnown) =>
      mails.filter((mail) => !done.has(mail) && (this.known.get(this.callerId, mail.id) !== undefined) === isKnown)
    ) as [Message[], Message[]];
    await runBatch(
      [...atHand, ...toFetch.slice(0, MOST_RAW_MAILS)],
      async (mail) => {
        mail.headers = await this.of(mail);
        done.add(mail);
      },
      call,
      toFetch.length > 50 ? "Reading headers" : undefined,
    );
    return done;
  }
}
