import type { Message } from "../../backend/message.ts";
import type { OutgoingMail } from "../../backend/sending.ts";
import { cleanLabel } from "../../context/label.ts";
import type { Invitation } from "../../files/calendar/answer.ts";
import type { Address } from "../../support/address.ts";
import { invalid, type ToolError } from "../../support/errors.ts";
import { isInvitation } from "../../support/file_label.ts";
import type { ToolContext } from "../define_tool.ts";
import { peopleIn } from "./people.ts";
import { fetchFile } from "./reading.ts";
import { ownFor } from "./reply_recipients.ts";

/** It is parsed on the server's own thread. Real ones have a few thousand bytes. */
const MAX_INVITATION_BYTES = 1_000_000;

/** How each answer begins the subject, and what it says when the agent gave no text. */
export const ANSWERS = {
  accepted: ["Accepted", "has accepted"],
  declined: ["Declined", "has declined"],
  tentative: ["Tentative", "has tentatively accepted"],
} as const;

function cannotAnswer(reason: string): ToolError {
  return invalid(
    `This mail cannot be answered with rsvp, as ${reason}. Nothing was sent.`,
    "Leave rsvp out, and give text.",
  );
}

async function invitationIn(original: Message, context: ToolContext): Promise<Invitation> {
  const attachment = original.sent ? undefined : original.attachments.find(isInvitation);
  if (!attachment) throw cannotAnswer("it is no invitation to the user");
  const file = (attachment.size ?? 0) > MAX_INVITATION_BYTES
    ? undefined
    : await fetchFile(original, attachment, context);
  if (!file || file.bytes.length > MAX_INVITATION_BYTES) throw cannotAnswer("its calendar part is over 1 MB");
  const [{ readInvitation }, { decodeText }] = await Promise.all([
    import("../../files/calendar/answer.ts"),
    import("../../files/text.ts"),
  ]);
  let invitation: Invitation | string;
  try {
    invitation = readInvitation(decodeText(file, new Set()));
  } catch {
    invitation = "its calendar part cannot be read";
  }
  if (typeof invitation === "string") throw cannotAnswer(invitation);
  return invitation;
}

/** The answer to the invitation in a mail, from the own address that was invited, or else from `usualFrom`. */
export async function rsvpTo(
  original: Message,
  rsvp: keyof typeof ANSWERS,
  comment: string | undefined,
  usualFrom: Address,
  everyOwn: readonly Address[],
  context: ToolContext,
): Promise<Required<Pick<OutgoingMail, "from" | "to" | "subject" | "text" | "calendarReply">> & { event: string }> {
  const { summary, organizer, attendees, key, answer } = await invitationIn(original, context);
  const names = organizer.name ? { [organizer.address]: organizer.name } : {};
  const { people: to } = await peopleIn([organizer.address], { ...original, names });
  if (to.length !== 1) throw cannotAnswer("its organizer has no mail address");
  const { own } = context.outbound;
  const [invited] = [[usualFrom], own, everyOwn].flatMap((mine) =>
    attendees.filter((address) => ownFor(address, mine))
  );
  const from = (invited && ownFor(invited, [usualFrom, ...own])) || usualFrom;
  const name = from.name ?? own[0]?.name;
  const [word, verb] = ANSWERS[rsvp];
  return {
    from,
    to,
    subject: `${word}: ${cleanLabel(summary || original.subject, 200)}`,
    text: `${name ?? from.address} ${verb} this invitation.`,
    calendarReply: answer({ address: invited ?? from.address, name }, rsvp, comment),
    event: key,
  };
}
