import { type Delivery, type Doubt, type Route, SendError, type SendIdentity } from "../backend/sending.ts";
import { ToolError } from "../support/errors.ts";
import { SendMemory } from "./send_memory.ts";

function outcomeUnknown(doubt: Doubt | undefined, route: Route): ToolError {
  return new ToolError({
    code: "conflict",
    message: "This mail may already have been sent, so it was not sent again.",
    why: doubt && `An attempt at ${doubt.at} ended in ${doubt.code}, and a repeat of it is not known to be safe.`,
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
  readonly #inFlight = new Map<string, Promise<unknown>>();

  /** Whether this mail was, or may have been, sent within the hour. */
  remembers(identity: SendIdentity): boolean {
    return this.#memory.get(identity) !== undefined;
  }

  /** Runs `clear` and sends, unless the mail is out already. Repeats of one mail take turns. */
  async sendOnce(identity: SendIdentity, route: Route, clear: () => Promise<void>): Promise<Delivery> {
    const run = (): Promise<Delivery> => this.#send(identity, route, clear);
    const turn = this.#inFlight.get(identity.mail)?.then(run, run) ?? run();
    this.#inFlight.set(identity.mail, turn);
    try {
      return await turn;
    } finally {
      if (this.#inFlight.get(identity.mail) === turn) this.#inFlight.delete(identity.mail);
    }
  }

  async #send(identity: SendIdentity, route: Route, clear: () => Promise<void>): Promise<Delivery> {
    const known = this.#memory.get(identity);
    if (known && "delivery" in known) return { ...known.delivery, replayed: true };
    const doubt = known?.doubt;
    const standing = await route.look(identity, doubt);
    if (standing.is === "out") return this.#remember(identity, standing.delivery);
    if (standing.is === "unsure") throw outcomeUnknown(doubt, route);
    await clear();
    try {
      return this.#remember(identity, await route.send(identity, doubt));
    } catch (error) {
      const { outcome = "unknown", note } = error instanceof SendError ? error : {};
      if (outcome === "never_sent") this.#memory.delete(identity);
      if (outcome === "not_sent" && doubt) throw stillInDoubt(error as SendError, doubt);
      if (outcome === "unknown") {
        const code = error instanceof ToolError ? error.details.code : "internal_error";
        this.#memory.set(identity, { doubt: { code, at: new Date().toISOString(), note } });
      }
      throw error;
    }
  }

  #remember(identity: SendIdentity, delivery: Delivery): Delivery {
    this.#memory.set(identity, { delivery });
    return delivery;
  }
}
