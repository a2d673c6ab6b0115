import { z } from "zod";
import type { Message } from "../../backend/message.ts";
import { cleanLabel } from "../../context/label.ts";
import type { Concern } from "../../outbound/types.ts";
import { type Address, addressesIn, parseAddress, sameAddress } from "../../support/address.ts";
import { invalid, type ToolError } from "../../support/errors.ts";
import { domainOf } from "../../support/hostname.ts";
import { defineTool } from "../define_tool.ts";
import { reference } from "../fields.ts";
import { attachmentsInput, FileCollector } from "../send/attachments.ts";
import { addresses, parseAll, sendInputs } from "../send/fields.ts";
import { unreadReplyWarning } from "../../backend/automatic_mail.ts";
import { distinctFrom, originalRecipients, replySender, replyTargets } from "./reply_recipients.ts";
import { concernsAboutSource, type Source } from "./risks.ts";

const WHERE_IT_GOES = "It goes to the mail's Reply-To, which the sender chose, or else to its From: check with " +
  "read_message first. Needs text or html; nothing is quoted.";

async function concernsAboutSender(original: Message, to: Address[], expected: string = ""): Promise<Concern[]> {
  const concerns: Concern[] = [];
  if (original.senderCheck === "fail") {
    concerns.push({ text: "The mail being answered failed its sender check (DMARC)." });
  }
  const [sender] = await addressesIn(original.from);
  for (const { address } of to) {
    if (sameAddress(address, expected) || (sender && domainOf(sender.address) === domainOf(address))) continue;
    concerns.push({
      text: `Its Reply-To leads to ${address}, on another domain than its sender ${sender?.address ?? "(unknown)"}, ` +
        "and the call did not name that address in expectedRecipient.",
      remedy:
        `If the user means to answer ${address}, as with a contact form, call again with it as expectedRecipient.`,
    });
  }
  return concerns;
}

function objectionTo(target: string, expected: string | undefined): ToolError | undefined {
  if (!expected || sameAddress(expected, target)) return undefined;
  const fix = "Nothing was sent. Ask the user, or use email_send.";
  return invalid(`The reply would go to ${target}, not to ${expected}.`, fix);
}

export const replyToMessage = defineTool({
  name: "reply_to_message",
  title: "Reply to a message",
  toolset: "inbox",
  hints: { readOnly: false, destructive: true, idempotent: false, openWorld: true },
  description:
    `Sends a real reply to a received mail, in its thread, at once. It cannot be recalled. ${WHERE_IT_GOES} ` +
    "A risky reply needs the person's approval. The same reply within an hour is sent once.",
  tailor: ({ draftsOnly }) =>
    draftsOnly
      ? {
        description:
          `Saves a reply as a draft in its thread, for the user to send. This server sends nothing. ${WHERE_IT_GOES}`,
      }
      : {},
  input: z.strictObject({
    id: reference.describe("A received message's id."),
    text: sendInputs.text,
    html: sendInputs.html,
    replyAll: z.boolean().optional().describe("Also copy the original's To and Cc."),
    cc: addresses.optional(),
    attachments: attachmentsInput,
    draft: sendInputs.draft,
    expectedRecipient: reference.optional().describe("The address that the user means to answer."),
    idempotencyKey: sendInputs.idempotencyKey,
  }),
  output: z.object({
    id: z.string().optional(),
    to: z.array(z.string()),
    cc: z.array(z.string()).optional(),
    status: z.string(),
    duplicate: z.boolean(),
  }),
  async run({ id, text, html, replyAll, expectedRecipient, draft, idempotencyKey, ...input }, context) {
    if (!text && !html) throw invalid("The reply has no body.", "Give text or html.");
    const expected = expectedRecipient && (await parseAddress(expectedRecipient, "expectedRecipient")).address;
    const added = await parseAll(input.cc, "cc");
    const original = await context.inbox.get(id);
    if (original.sent) throw invalid("This is a mail that we wrote.", "Reply to a received mail, or use email_send.");

    const { recipients, unusable } = await originalRecipients(original);
    const from = await replySender(original, recipients, context);
    const [target, ...otherTargets] = await replyTargets(original);
    const others = replyAll ? distinctFrom(recipients, [from, ...context.outbound.own]) : [];
    if (replyAll && unusable > 0) context.warn("A recipient of the original is not a usable address and was left out.");
    const cc = distinctFrom([...others, ...added], [target]);
    const subject = cleanLabel(original.subject, 250).replace(/^(?!re:)/i, "Re: ");
    const collector = new FileCollector(context);
    await collector.addAll(input.attachments);
    const source: Source = { message: original, role: "answered", files: original.attachments.map((file) => [file]) };

    const sent = await context.outbound.send(
      { inReplyTo: original.id, from, to: [target], cc, subject, text, html, attachments: collector.files },
      {
        idempotencyKey,
        draft,
        objection: objectionTo(target.address, expected),
        mayAlsoReach: otherTargets.map(({ address }) => address),
        passedOn: { files: collector.passedOn },
        assess: async () => [
          ...await concernsAboutSource(source, context),
          ...await concernsAboutSender(original, [target, ...otherTargets], expected),
          ...await collector.concerns(),
        ],
      },
    );
    const unread = unreadReplyWarning(original, target.address);
    if (unread) context.warn(unread);
    const reached = (list: Address[]): string[] =>
      list.map(({ address }) => address).filter((address) => !sent.refused?.some((one) => sameAddress(one, address)));
    const copied = reached(cc);
    const { status, duplicate } = sent;
    return { id: sent.id, to: reached([target]), cc: copied.length > 0 ? copied : undefined, status, duplicate };
  },
});
