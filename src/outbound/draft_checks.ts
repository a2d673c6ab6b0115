// What can stop a draft from being saved.
import type { Message } from "../backend/message.ts";
import type { OutgoingMail, SendIdentity } from "../backend/sending.ts";
import { ToolError } from "../support/errors.ts";
import { type Ask, notApproved } from "./approval.ts";
import { draftField } from "./change_guard.ts";
import { concernsAboutSideChannels } from "./concerns.ts";
import { hashOf } from "./identity.ts";
import type { Concern, SendOptions } from "./types.ts";

export const REPLACES_THEIRS: Concern = {
  text: "Replaces a draft that Postern did not write, and discards what is in it.",
  remedy: "Leave draftId out, so that the user's draft stays.",
};

/** Opening a draft to review it would load remote content, and the review would not show a header. */
export async function requireNoSideChannel(mail: OutgoingMail, options: SendOptions): Promise<void> {
  const [concern] = await concernsAboutSideChannels(mail, options);
  if (!concern) return;
  throw new ToolError({
    code: "blocked_by_policy",
    message: `No draft was saved. ${concern.text}`,
    fix: concern.remedy!,
  });
}

export async function requireYesToReplace(draft: Message, { mail }: SendIdentity, ask: Ask): Promise<void> {
  const binding = await hashOf("replace", mail, draft.id, draft.subject, draft.text, draft.html);
  const question = { about: "change" as const, reasons: [REPLACES_THEIRS.text], prompt: "Replace this draft?" };
  const answer = await ask(
    binding,
    () => Promise.resolve({ ...question, effects: [], fields: [draftField(draft)], parts: [] }),
  );
  if (answer !== "yes") throw notApproved("change", answer, [REPLACES_THEIRS]);
}
