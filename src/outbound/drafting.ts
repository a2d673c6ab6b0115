// What the gate does about drafts: it checks one before it is saved, and notes what sending it would have to ask.
import type { Message } from "../backend/message.ts";
import type { Delivery, OutgoingMail, Sender, SendIdentity } from "../backend/sending.ts";
import { ToolError } from "../support/errors.ts";
import { type Ask, notApproved } from "./approval.ts";
import { draftField } from "./change_guard.ts";
import { concernsAboutSideChannels, mindsRisks, NOTHING_PASSED_ON } from "./concerns.ts";
import { type Drafts, isOn } from "./drafts.ts";
import { hashOf } from "./identity.ts";
import type { PassingOn } from "./passing_on.ts";
import { includes, type Policy } from "./policy.ts";
import { sourcesOf } from "./sources.ts";
import { unnamedIn } from "./strangers.ts";
import type { Concern, SendOptions } from "./types.ts";

const REPLACES_THEIRS: Concern = {
  text: "Replaces a draft that Postern did not write, and discards what is in it.",
  remedy: "Leave draftId out, so that the user's draft stays.",
};
const WAS_RISKY: Concern = {
  text: "The draft answers or passes on a mail that is flagged, failed its sender check, or leads replies elsewhere.",
};

/** Opening a draft to review it would load remote content, and the review would not show a header. */
async function requireNoSideChannel(mail: OutgoingMail, options: SendOptions): Promise<void> {
  const [concern] = await concernsAboutSideChannels(mail, options);
  if (!concern) return;
  throw new ToolError({
    code: "blocked_by_policy",
    message: `No draft was saved. ${concern.text}`,
    fix: concern.remedy!,
  });
}

async function requireYes(draft: Message, concerns: Concern[], { mail }: SendIdentity, ask: Ask): Promise<void> {
  const binding = await hashOf("replace", mail, draft.id, draft.subject, draft.text, draft.html);
  const question = {
    about: "change" as const,
    reasons: concerns.map(({ text }) => text),
    prompt: "Replace this draft?",
  };
  const answer = await ask(
    binding,
    () => Promise.resolve({ ...question, effects: [], fields: [draftField(draft)], parts: [] }),
  );
  if (answer !== "yes") throw notApproved("change", answer, concerns);
}

/** One call's wish to save a draft. */
export interface Drafted {
  caller: string;
  mail: OutgoingMail;
  identity: SendIdentity;
  options: SendOptions;
  sender: Sender;
  ask: Ask;
  /** Whether this server could send it later. */
  maySend: boolean;
}

export class Drafting {
  constructor(
    private readonly policy: Policy,
    private readonly drafts: Drafts,
    private readonly passingOn: PassingOn,
  ) {}

  /** What calls for a question when a mail is sent in a draft's place. */
  async concernsAboutSending(caller: string, options: SendOptions): Promise<Concern[]> {
    if (!options.replaces) return [];
    const wasRisky = mindsRisks(this.policy) && await this.drafts.isRisky(caller, options.replaces.draft);
    return [...wasRisky ? [WAS_RISKY] : [], ...await this.#loss(caller, options)];
  }

  /** Runs `save` if the draft may be saved, and notes what is known of it. */
  async pass(
    { caller, mail, identity, options, sender, ask, maySend }: Drafted,
    save: () => Promise<Delivery>,
  ): Promise<Delivery> {
    const { objection, replaces, passedOn = NOTHING_PASSED_ON } = options;
    const isStrict = includes(this.policy, "strangers");
    if (objection) throw objection;
    if (isStrict) await requireNoSideChannel(mail, options);

    const old = replaces?.draft;
    const holdsTheirs = old !== undefined && replaces!.keeps !== "none" && !await this.drafts.isOurs(caller, old);
    const unnamed = unnamedIn(mail, sender.own, this.policy.allowedRecipients);
    // The person may send their own draft later without another look at whom it is for.
    const added = holdsTheirs && isStrict ? unnamed.filter((address) => !isOn(old, address)) : [];
    const concerns = await this.#loss(caller, options);
    if (added.length > 0) concerns.push({ text: `Adds ${added.join(", ")} to a draft that Postern did not write.` });
    if (concerns.length > 0) await requireYes(old!, concerns, identity, ask);

    const isRisky = maySend && mindsRisks(this.policy) &&
      ((old && await this.drafts.isRisky(caller, old)) || (await options.assess?.() ?? []).length > 0);
    const saved = await save();
    if (saved.replayed || !saved.receipt.id) return saved;
    const sources = await sourcesOf(passedOn, sender);
    const approved = added.length > 0 ? old?.id : undefined;
    const cleared = await this.passingOn.clearance(caller, passedOn, sources, unnamed, approved);
    await this.drafts.noteSaved(caller, saved.receipt.id, mail, { isOurs: !holdsTheirs, cleared, isRisky });
    return saved;
  }

  async #loss(caller: string, { replaces }: SendOptions): Promise<Concern[]> {
    if (!replaces || replaces.keeps === "all" || !includes(this.policy, "risky")) return [];
    return await this.drafts.isOurs(caller, replaces.draft) ? [] : [REPLACES_THEIRS];
  }
}
