// Asks through an MCP App. The call ends at once, and the card's button makes it again with the answer.
import { createRequestStateCodec, type ServerContext } from "@modelcontextprotocol/server";
import type { Ask } from "../../../outbound/approval.ts";
import { hashOf } from "../../../outbound/identity.ts";
import { fitted, type Question } from "../../../outbound/question.ts";
import type { Store, Table } from "../../../store/mod.ts";
import { ToolError } from "../../../support/errors.ts";
import { success } from "../results.ts";
import { CARD_KEY, QuestionPending, SECONDS_TO_ANSWER } from "./pending.ts";

const ROOM = { written: 200_000, preview: 200_000 };
/** The token holds the call, and must fit the request that brings it back. */
const LONGEST_CALL = 1_500_000;
const SPENT = {
  name: "card",
  lifetimeMs: SECONDS_TO_ANSWER * 1000,
  inMemory: { perOwner: Infinity, inAll: 1_000_000 },
};

const WAITING: Record<Question["about"], string> = {
  mail: "Nothing has been sent yet. The user is shown a card, and the mail leaves when they approve it there: tell " +
    "them so, and do not repeat the call. If they see no card, repeat it with draft: true.",
  change: "Nothing has been changed yet. The user is shown a card, and the change is made when they approve it " +
    "there: tell them so, and do not repeat the call.",
};

const NO_SUCH_CARD = new ToolError({
  code: "blocked_by_policy",
  message: "This card has been answered already, or has expired. An earlier answer stands.",
  fix: "Repeat the first call unchanged. That tells whether it was done, or brings a new card.",
});

/** A call of a tool, as the client made it. */
export interface HeldCall {
  name: string;
  given: unknown;
}

/** What a token holds. It is signed and not stored, so any replica can take it. */
interface Held extends HeldCall {
  binding: string;
  nonce: string;
}

/** The person's answer to a card. */
export interface Pressed extends Held {
  isYes: boolean;
}

async function codecOf(signingKey: string): Promise<ReturnType<typeof createRequestStateCodec<Held>>> {
  return createRequestStateCodec<Held>({ key: await hashOf("card", signingKey), ttlSeconds: SECONDS_TO_ANSWER });
}

/** Asks about `call`, unless the person has just approved the very thing that it would ask. */
export function askByCard({ name, given }: HeldCall, signingKey: string, approved?: string): Ask {
  return async (binding, question) => {
    if (binding === approved) return "yes";
    if (JSON.stringify(given ?? {}).length > LONGEST_CALL) return "cannot_ask";
    const asked = fitted(await question(), ROOM);
    const token = await (await codecOf(signingKey)).mint({ name, given, binding, nonce: crypto.randomUUID() });
    const result = success({ status: "awaiting_approval" }, new Set([WAITING[asked.about]]), [], []);
    throw new QuestionPending({ ...result, _meta: { [CARD_KEY]: { token, question: asked } } });
  };
}

/** Takes each card's answer once, in all processes that share a store. */
export class Cards {
  readonly #spent: Table<true>;

  constructor(private readonly store: Store) {
    this.#spent = store.table(SPENT);
  }

  /** The call and the answer that a card has sent. Throws unless its token is this caller's, and unused. */
  async take(
    sent: Record<string, unknown> = {},
    signingKey: string,
    request: ServerContext["mcpReq"],
  ): Promise<Pressed> {
    const { token, approve } = sent;
    const codec = await codecOf(signingKey);
    const held = await codec.verify(String(token), { mcpReq: request }).catch(() => undefined);
    if (!held) throw NO_SUCH_CARD;
    const owner = await hashOf("cards", signingKey);
    this.store.transaction(() => {
      if (this.#spent.get(owner, held.nonce)) throw NO_SUCH_CARD;
      this.#spent.set(owner, held.nonce, true);
    });
    return { ...held, isYes: approve === true };
  }
}
