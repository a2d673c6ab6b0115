// A draft as the service holds it now, which may not be how Postern saved it.
import type { Message } from "../../backend/message.ts";
import type { OutgoingMail } from "../../backend/sending.ts";
import type { Sent } from "../../outbound/types.ts";
import { invalid, quote, ToolError, unless } from "../../support/errors.ts";
import type { ToolContext } from "../define_tool.ts";
import { peopleIn } from "../inbox/people.ts";

/** The draft with this id, or the first result when this very request has already replaced it. */
export async function findDraft(
  id: string,
  request: unknown,
  { inbox, outbound }: ToolContext,
): Promise<{ draft: Message; repeat?: never } | { repeat: Sent; draft?: never }> {
  const draft = await unless(inbox.get(id), "not_found");
  if (draft?.status === "draft") return { draft };
  if (draft) {
    throw invalid(
      `${quote(id)} is not a draft. Nothing was done.`,
      'Take draftId from read_mailbox with folder "drafts".',
    );
  }
  const repeat = await outbound.repeatOf(id, request);
  if (repeat) return { repeat };
  throw new ToolError({
    code: "not_found",
    message: `There is no draft ${quote(id)}. Nothing was done.`,
    why: "It may have been sent or discarded, or have a new id since it was edited.",
    fix: 'Look in the folders "drafts" and "sent" with read_mailbox before you send anything.',
  });
}

type Envelope = Required<Pick<OutgoingMail, "to" | "cc" | "bcc" | "replyTo">>;

/** Whom a draft is for. One who cannot be read stops it, since the mail would leave without them. */
export async function recipientsOfDraft(draft: Message): Promise<Envelope> {
  const { to, cc, bcc, replyTo } = draft;
  const envelope: Envelope = { to: [], cc: [], bcc: [], replyTo: [] };
  for (const [field, entries] of Object.entries({ to, cc, bcc, replyTo: replyTo ? [replyTo] : [] })) {
    const { people, unusable } = await peopleIn(entries, draft);
    if (unusable > 0) {
      throw invalid(`The draft's ${field} has an entry that is no address.`, "Give to, cc and bcc anew.");
    }
    envelope[field as keyof Envelope] = people;
  }
  return envelope;
}
