import { RecentMap } from "../../../support/recent_map.ts";
import type { Limits } from "./limits.ts";
import { type Quota, quotaOf, Ticket } from "./ticket.ts";

const SERVER_IS_FULL = { status: 503, message: "Postern is busy, and did nothing. Try again shortly." };
const CALLER_IS_FULL = {
  status: 429,
  message: "This key has too much in flight, so nothing was done. Try again when some of its calls have ended.",
};
const REMEMBERED_CALLERS = 5000;
const REMEMBERED_MS = 24 * 3600_000;

/** Counts what is in flight, and refuses what would pass a limit. Nothing ever queues here. */
export class Capacity {
  readonly #all: Quota;
  readonly #newKeys: Quota;
  readonly #callers = new Map<string, Quota>();
  readonly #accepted = new RecentMap<true>(REMEMBERED_CALLERS, REMEMBERED_MS);

  constructor(readonly limits: Limits) {
    this.#all = quotaOf(limits.all, SERVER_IS_FULL);
    this.#newKeys = quotaOf(limits.newKeys, SERVER_IS_FULL);
  }

  /** A ticket for one call, which must be released. Throws an `HttpError` when there is no room. */
  admit(callerId: string): Ticket {
    const own = this.#callers.get(callerId) ?? quotaOf(this.limits.caller, CALLER_IS_FULL);
    const quotas = this.isAccepted(callerId) ? [own, this.#all] : [own, this.#newKeys, this.#all];
    const ticket = new Ticket(callerId, quotas, this.limits.slowBodyMs, () => {
      if (own.used.calls === 0) this.#callers.delete(callerId);
    });
    ticket.hold("calls", 1);
    this.#callers.set(callerId, own);
    return ticket;
  }

  /** Whether the mail service has taken this caller's key lately, and not refused it since. */
  isAccepted(callerId: string): boolean {
    return this.#accepted.get(callerId) ?? false;
  }

  /** Records what the mail service said of a caller's key. */
  note(callerId: string, isAccepted: boolean): void {
    if (!isAccepted) this.#accepted.delete(callerId);
    else if (!this.isAccepted(callerId)) this.#accepted.set(callerId, true);
  }
}
