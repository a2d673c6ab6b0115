import { type Delivery, type Doubt, REPEAT_WINDOW_MS, type SendIdentity } from "../backend/sending.ts";
import { RecentMap } from "../support/recent_map.ts";

/** What is known of one mail: hashes and ids, never its content. */
export type Outcome = { delivery: Delivery } | { doubt: Doubt };

/** Recent outcomes, apart for each caller. No caller can fill it alone; when it is full, the idlest loses first. */
export class SendMemory {
  /** From the least to the most recently active. */
  readonly #callers = new Map<string, RecentMap<Outcome>>();
  #size = 0;

  constructor(private readonly perCaller: number = 6000, private readonly inAll: number = 24_000) {}

  get({ caller, mail }: Pick<SendIdentity, "caller" | "mail">): Outcome | undefined {
    return this.#callers.get(caller)?.get(mail);
  }

  set({ caller, mail }: Pick<SendIdentity, "caller" | "mail">, outcome: Outcome): void {
    const outcomes = this.#callers.get(caller) ?? new RecentMap<Outcome>(this.perCaller, REPEAT_WINDOW_MS);
    this.#callers.delete(caller);
    this.#callers.set(caller, outcomes);
    this.#change(caller, () => outcomes.set(mail, outcome));
    if (this.#size > this.inAll) this.#change(this.#callers.keys().next().value!, (idlest) => idlest.dropOldest());
  }

  delete({ caller, mail }: Pick<SendIdentity, "caller" | "mail">): void {
    this.#change(caller, (outcomes) => outcomes.delete(mail));
  }

  #change(caller: string, change: (outcomes: RecentMap<Outcome>) => void): void {
    const outcomes = this.#callers.get(caller);
    if (!outcomes) return;
    const before = outcomes.size;
    change(outcomes);
    this.#size += outcomes.size - before;
    if (outcomes.size === 0) this.#callers.delete(caller);
  }
}
