import {
  type Delivery,
  type Doubt,
  type EarlierSend,
  type Route,
  SendError,
  type SendIdentity,
  type SendOutcome,
} from "../backend/sending.ts";
import { ToolError } from "../support/errors.ts";
import { Turns } from "../support/turns.ts";
import { SendMemory } from "./send_memory.ts";

/** What this process knows of a mail. `sent` is final, and `in_doubt` lasts, for an hour. */
type State = "new" | "in_doubt" | "sent";

/** What one call learns: from the look that comes first, or from the attempt that only a `safe` look allows. */
type Event = Exclude<EarlierSend["is"], "safe"> | "accepted" | SendOutcome;

/** A mail that is `sent` has no row: it gets its first result, with no look and no attempt. */
// deno-fmt-ignore
const NEXT: Record<Exclude<State, "sent">, Record<Event, State>> = {
  new:      { out: "sent", unsure: "new",      accepted: "sent", not_sent: "new",      never_sent: "new", unknown: "in_doubt" },
  in_doubt: { out: "sent", unsure: "in_doubt", accepted: "sent", not_sent: "in_doubt", never_sent: "new", unknown: "in_doubt" },
};

/** An event, with what the caller gets and the doubt that it raises. */
type Step = { event: Event; delivery: Delivery } | { event: Event; error: unknown; doubt?: Doubt };

function outcomeUnknown(route: Route, doubt: Doubt | undefined, why: string | undefined): ToolError {
  return new ToolError({
    code: "conflict",
    message: "This mail may already have been sent, so it was not sent again.",
    why: why ?? (doubt && `An attempt at ${doubt.at} ended in ${doubt.code}, and no record of it was found.`),
    fix: `First ${route.howToCheck} Only if it is not there, send it again with a new idempotencyKey.`,
  });
}

/** A refusal says that this attempt sent nothing, which must not pass for news of the earlier one. */
function stillInDoubt({ details }: SendError, { at }: Doubt): SendError {
  const caution = `An earlier attempt, at ${at}, may have sent this mail, so retry only with unchanged input.`;
  return new SendError({ ...details, fix: `${caution} As for this attempt: ${details.fix}` }, "not_sent");
}

/** Any failure that does not say what it did may have sent the mail. */
function stepAfter(error: unknown, earlier: Doubt | undefined): Step {
  if (error instanceof SendError && error.outcome !== "unknown") {
    return {
      event: error.outcome,
      error: error.outcome === "not_sent" && earlier ? stillInDoubt(error, earlier) : error,
    };
  }
  const code = error instanceof ToolError ? error.details.code : "internal_error";
  const note = error instanceof SendError ? error.note : undefined;
  return { event: "unknown", error, doubt: { code, at: new Date(Date.now()).toISOString(), note } };
}

async function takeStep(
  identity: SendIdentity,
  route: Route,
  clear: () => Promise<void>,
  doubt?: Doubt,
): Promise<Step> {
  const found = await route.look(identity, doubt);
  if (found.is === "out") return { event: "out", delivery: found.delivery };
  if (found.is === "unsure") return { event: "unsure", error: outcomeUnknown(route, doubt, found.why) };
  await clear();
  try {
    return { event: "accepted", delivery: await route.send(identity, doubt) };
  } catch (error) {
    return stepAfter(error, doubt);
  }
}

/** Sends each mail once, however often it is asked to. */
export class DuplicateGuard {
  readonly #memory = new SendMemory();
  readonly #turns = new Turns();

  /** Whether this mail was, or may have been, sent within the hour. */
  remembers(identity: SendIdentity): boolean {
    return this.#memory.get(identity) !== undefined;
  }

  /** Runs `clear` and sends, unless the mail is out already. Repeats of one mail take turns. */
  sendOnce(identity: SendIdentity, route: Route, clear: () => Promise<void>): Promise<Delivery> {
    return this.#turns.take(identity.mail, async () => {
      const earlier = this.#memory.get(identity);
      if (earlier && "delivery" in earlier && route.wasCancelled?.(earlier.delivery)) this.#memory.delete(identity);
      const known = this.#memory.get(identity);
      if (known && "delivery" in known) return { ...known.delivery, replayed: true };
      const step = await takeStep(identity, route, clear, known?.doubt);
      this.#enter(NEXT[known ? "in_doubt" : "new"][step.event], identity, step);
      if ("error" in step) throw step.error;
      return step.delivery;
    });
  }

  /** A step that raises no doubt of its own leaves the earlier one as it was. */
  #enter(state: State, identity: SendIdentity, step: Step): void {
    if (state === "new") this.#memory.delete(identity);
    else if ("delivery" in step) this.#memory.set(identity, { delivery: step.delivery });
    else if (step.doubt) this.#memory.set(identity, { doubt: step.doubt });
  }
}
