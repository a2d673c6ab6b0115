import {
  type Delivery,
  type Doubt,
  REPEAT_WINDOW_MS,
  SendError,
  type SendIdentity,
  type Standing,
} from "../../backend/sending.ts";
import { RecentMap } from "../../support/recent_map.ts";
import { KeyedError } from "./send_outcome.ts";

/** What is kept with a doubt. */
interface KeyNote {
  key: string;
  /** Whether an install that honours keys would still recognise this one. */
  isGuarded: boolean;
}

const MAX_NOTES = 10_000;

/** Chooses the idempotency key of each attempt, and learns where Reloop honours them. */
export class SendKeys {
  /**
   * How many keys of a window each mail has used up. Kept apart from the memory of sent mail, because a refusal needs
   * no valid API key, and so a stranger could otherwise push real outcomes out of that memory.
   */
  readonly #spentKeys = new RecentMap<number>(MAX_NOTES, REPEAT_WINDOW_MS);
  /** The services on which each caller has seen a replay. */
  readonly #honoured = new RecentMap<true>(MAX_NOTES, 24 * REPEAT_WINDOW_MS);

  standing(service: string, { caller }: SendIdentity, doubt?: Doubt): Standing {
    const isGuarded = (doubt?.note as KeyNote | undefined)?.isGuarded && this.#honoured.get(`${caller}.${service}`);
    return { is: !doubt || isGuarded ? "safe" : "unsure" };
  }

  async send(
    service: string,
    identity: SendIdentity,
    doubt: Doubt | undefined,
    sendUnder: (key: string) => Promise<Delivery>,
  ): Promise<Delivery> {
    const callerService = `${identity.caller}.${service}`;
    // Every replica derives the same key. An attempt in doubt keeps its own, even past the window's edge.
    const mailInWindow = `${identity.mail}.${Math.floor(Date.now() / REPEAT_WINDOW_MS)}`;
    const spent = this.#spentKeys.get(mailInWindow) ?? 0;
    const key = (doubt?.note as KeyNote | undefined)?.key ?? `postern.${mailInWindow}.${spent}`;
    try {
      const delivery = await sendUnder(key);
      if (delivery.replayed) this.#honoured.set(callerService, true);
      return delivery;
    } catch (error) {
      if (!(error instanceof KeyedError)) throw error;
      const { aftermath, details } = error;
      if (aftermath === "key_in_use" || aftermath === "key_failed") this.#honoured.set(callerService, true);
      if (aftermath === "key_failed" || (aftermath === "key_spent" && !doubt)) {
        this.#spentKeys.set(mailInWindow, spent + 1);
        throw new SendError(details, "never_sent");
      }
      if (aftermath === "untouched" || aftermath === "key_spent") throw new SendError(details, "not_sent");
      throw new SendError(details, "unknown", { key, isGuarded: aftermath !== "unguarded" } satisfies KeyNote);
    }
  }
}
