import { type Receipt, type Route, SendError } from "../backend/sending.ts";
import { ToolError } from "../support/errors.ts";
import { RecentMap } from "../support/recent_map.ts";
import type { SendIdentity } from "./identity.ts";
import { type Doubt, SendMemory, WINDOW_MS } from "./send_memory.ts";

/** A mail that is out, by this call or an earlier one. */
export type Sent = Receipt & {
  /** Whether an earlier call sent it. */
  duplicate: boolean;
};

const MAX_NOTES = 10_000;

function outcomeUnknown({ code, at }: Doubt, route: Route): ToolError {
  return new ToolError({
    code: "conflict",
    message: "This mail may already have been sent, so it was not sent again.",
    why: `An attempt at ${at} ended in ${code}, and Reloop is not known to recognise a repeat of it.`,
    fix: `First ${route.howToCheck} Only if it is not there, send it again with a new idempotencyKey.`,
  });
}

/** A refusal says that this attempt sent nothing, which must not pass for news of the earlier one. */
function stillInDoubt({ details }: ToolError, { at }: Doubt): ToolError {
  const caution = `An earlier attempt, at ${at}, may have sent this mail, so retry only with unchanged input.`;
  return new ToolError({ ...details, fix: `${caution} As for this attempt: ${details.fix}` });
}

/** Sends each mail once, however often it is asked to. */
export class DuplicateGuard {
  readonly #memory = new SendMemory();
  /** How many keys of a window each mail has used up. Apart from the memory: a refusal needs no valid API key. */
  readonly #spentKeys = new RecentMap<number>(MAX_NOTES, WINDOW_MS);
  /** The routes on which each caller has seen a replay. */
  readonly #honoured = new RecentMap<true>(MAX_NOTES, 24 * WINDOW_MS);
  readonly #inFlight = new Map<string, Promise<unknown>>();

  /** Whether this mail was, or may have been, sent within the hour. */
  remembers(identity: SendIdentity): boolean {
    return this.#memory.get(identity) !== undefined;
  }

  /** Runs `clear` and sends, unless the mail is out already. Repeats of one mail take turns. */
  async sendOnce(identity: SendIdentity, route: Route, clear: () => Promise<void>): Promise<Sent> {
    const run = (): Promise<Sent> => this.#send(identity, route, clear);
    const turn = this.#inFlight.get(identity.mail)?.then(run, run) ?? run();
    this.#inFlight.set(identity.mail, turn);
    try {
      return await turn;
    } finally {
      if (this.#inFlight.get(identity.mail) === turn) this.#inFlight.delete(identity.mail);
    }
  }

  async #send(identity: SendIdentity, route: Route, clear: () => Promise<void>): Promise<Sent> {
    const known = this.#memory.get(identity);
    if (known && "receipt" in known) return { ...known.receipt, duplicate: true };
    const callerRoute = `${identity.caller}.${route.name}`;
    const doubt = known?.doubt;
    if (doubt && !(doubt.isGuarded && this.#honoured.get(callerRoute))) throw outcomeUnknown(doubt, route);
    await clear();

    // Every replica derives the same key. An attempt in doubt keeps its own, even past the window's edge.
    const mailInWindow = `${identity.mail}.${Math.floor(Date.now() / WINDOW_MS)}`;
    const spent = this.#spentKeys.get(mailInWindow) ?? 0;
    const key = doubt?.key ?? `postern.${mailInWindow}.${spent}`;
    try {
      const { receipt, replayed } = await route.send(key);
      if (replayed) this.#honoured.set(callerRoute, true);
      this.#memory.set(identity, { receipt });
      return { ...receipt, duplicate: replayed };
    } catch (error) {
      const aftermath = error instanceof SendError ? error.aftermath : "unknown";
      if (aftermath === "key_in_use" || aftermath === "key_failed") this.#honoured.set(callerRoute, true);
      if (aftermath === "key_failed" || (aftermath === "key_spent" && !doubt)) {
        this.#memory.delete(identity);
        this.#spentKeys.set(mailInWindow, spent + 1);
      } else if (aftermath === "untouched" || aftermath === "key_spent") {
        if (doubt) throw stillInDoubt(error as SendError, doubt);
      } else {
        const code = error instanceof ToolError ? error.details.code : "internal_error";
        const at = new Date().toISOString();
        this.#memory.set(identity, { doubt: { key, code, at, isGuarded: aftermath !== "unguarded" } });
      }
      throw error;
    }
  }
}
