import type { Call } from "../backend/provider.ts";
import {
  type Delivery,
  type Doubt,
  REPEAT_WINDOW_MS,
  type Route,
  SendError,
  type SendIdentity,
} from "../backend/sending.ts";
import type { Store, Table } from "../store/mod.ts";
import { ToolError, unlessFailing } from "../support/errors.ts";
import { Claims, type IfHeld } from "./claims.ts";

const SENDS = { name: "send", lifetimeMs: REPEAT_WINDOW_MS, inMemory: { perOwner: 6000, inAll: 24_000 } };

/**
 * What is known of one mail: hashes, ids and times, never its content. A doubt is written before the mail leaves, so a
 * process that dies at any moment leaves either a doubt or a mail that is surely unsent.
 */
type Entry = { at: number } & ({ delivery: Delivery; doubt?: never } | { doubt: Doubt; delivery?: never });

const CLAIM_LOST = new ToolError({
  code: "conflict",
  message: "This call lost its claim on the mail, so it did not send it.",
  why: "Either it was paused and another Postern process took over, or the state folder was removed.",
  fix: "Retry with unchanged input, which does not send twice.",
  retryable: true,
});

/** One call's wish to send a mail. */
export interface Attempt {
  identity: SendIdentity;
  route: Route;
  call: Call;
  /** Runs just before an attempt, and throws to stop it. `isRetry` when an earlier one was in doubt. */
  clear(isRetry: boolean): Promise<void>;
}

function outcomeUnknown(route: Route, doubt: Doubt | undefined, why: string | undefined): ToolError {
  const ending = doubt?.code ? `ended in ${doubt.code}` : "was cut off";
  return new ToolError({
    code: "conflict",
    message: "This mail may already have been sent, so it was not sent again.",
    why: why ?? (doubt && `An attempt at ${doubt.at} ${ending}, and no record of it was found.`),
    fix: `First ${route.howToCheck} Only if it is not there, send it again with a new idempotencyKey.`,
  });
}

/** A refusal says that this attempt sent nothing, which must not pass for news of the earlier one. */
function stillInDoubt({ details }: SendError, { at }: Doubt): SendError {
  const caution = `An earlier attempt, at ${at}, may have sent this mail, so retry only with unchanged input.`;
  return new SendError({ ...details, fix: `${caution} As for this attempt: ${details.fix}` }, "not_sent");
}

function inDoubt(note: unknown, code?: Doubt["code"]): Entry {
  const at = Date.now();
  return { at, doubt: { code, at: new Date(at).toISOString(), note } };
}

/** What a failed attempt leaves in the journal. Any failure that does not say what it did may have sent the mail. */
function entryAfter(error: unknown, earlier: Entry | undefined): Entry | undefined {
  if (!(error instanceof SendError)) {
    return inDoubt(undefined, error instanceof ToolError ? error.details.code : "internal_error");
  }
  return { not_sent: earlier, never_sent: undefined, unknown: inDoubt(error.note, error.details.code) }[error.outcome];
}

/** Sends each mail once, however often it is asked to and in however many processes. */
export class Journal {
  readonly #entries: Table<Entry>;
  readonly #claims: Claims;

  constructor(store: Store) {
    this.#entries = store.table(SENDS);
    this.#claims = new Claims(store);
  }

  /** Sends a mail, unless it is out already. A repeat waits for an attempt that is running, and gets its result. */
  async sendOnce(attempt: Attempt): Promise<Delivery> {
    const { identity, call } = attempt;
    const { delivery } = this.#entryFor(attempt) ?? {};
    if (delivery && !delivery.unfinished) return { ...delivery, replayed: true };
    return await this.#claims.hold(identity.caller, identity.mail, call.signal, async (ifHeld) => {
      const earlier = this.#entryFor(attempt);
      if (earlier?.delivery) return await this.#finish(attempt, { ...earlier.delivery, replayed: true }, earlier.at);
      const sent = await this.#send(attempt, earlier, ifHeld);
      const at = Date.now();
      this.#noteSent(attempt, sent, at);
      return await this.#finish(attempt, sent, at);
    });
  }

  /** Saves a draft while no other call saves the same one. Whether it exists is for Drafts to say, as it may be gone. */
  draftOnce({ caller, mail }: SendIdentity, { signal }: Call, save: () => Promise<Delivery>): Promise<Delivery> {
    return this.#claims.hold(caller, `draft ${mail}`, signal, save);
  }

  #entryFor({ identity, route }: Attempt): Entry | undefined {
    const entry = this.#entries.get(identity.caller, identity.mail);
    if (!entry || entry.at <= Date.now() - REPEAT_WINDOW_MS) return undefined;
    return entry.delivery && route.wasCancelled?.(entry.delivery) ? undefined : entry;
  }

  async #send({ identity, route, clear }: Attempt, earlier: Entry | undefined, ifHeld: IfHeld): Promise<Delivery> {
    const doubt = earlier?.doubt;
    const found = await route.look(identity, doubt);
    if (found.is === "out") return found.delivery;
    if (found.is === "unsure") throw outcomeUnknown(route, doubt, found.why);
    await clear(doubt !== undefined);

    const { caller, mail } = identity;
    const write = (entry: Entry | undefined): boolean =>
      ifHeld(() => entry ? this.#entries.set(caller, mail, entry) : this.#entries.delete(caller, mail));
    let mayHaveLeft = false;
    const beforeLeaving = (note?: unknown): void => {
      try {
        if (!write(inDoubt(note))) throw CLAIM_LOST;
        mayHaveLeft = true;
      } catch (error) {
        throw error instanceof ToolError ? new SendError(error.details, "not_sent") : error;
      }
    };
    try {
      return await route.send(identity, beforeLeaving);
    } catch (error) {
      // If this cannot be written, the doubt from before the attempt stays, which is the safe side.
      if (mayHaveLeft) unlessFailing(() => write(entryAfter(error, earlier)));
      throw doubt && error instanceof SendError && error.outcome === "not_sent" ? stillInDoubt(error, doubt) : error;
    }
  }

  async #finish(attempt: Attempt, delivery: Delivery, at: number): Promise<Delivery> {
    const finished = delivery.unfinished ? await attempt.route.finish?.(delivery) : undefined;
    if (finished) this.#noteSent(attempt, finished, at);
    return finished ?? delivery;
  }

  /** The mail is out, so a failure here is a warning. An error would invite the agent to send it again. */
  #noteSent({ identity, call }: Attempt, delivery: Delivery, at: number): void {
    try {
      this.#entries.set(identity.caller, identity.mail, { at, delivery });
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      call.warn(`The mail was sent, but that could not be noted. ${error.message}`);
    }
  }
}
