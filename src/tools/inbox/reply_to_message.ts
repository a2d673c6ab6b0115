import { z } from "zod";
import { type Address, parseAddress, sameAddress } from "../../support/address.ts";
import type { Message } from "../../backend/inbox.ts";
import { invalid, ToolError } from "../../support/errors.ts";
import { domainOf } from "../../support/hostname.ts";
import { cleanLabel } from "../../context/label.ts";
import { defineTool, type ToolContext } from "../define_tool.ts";
import { reference, sendInputs } from "../fields.ts";
import { partsOf, shape } from "./message_view.ts";
import { addressesIn, otherRecipients, replyTargets } from "./reply_recipients.ts";

async function mailboxOf(original: Message, { mailboxes }: ToolContext): Promise<Address> {
  const mailbox = (await mailboxes.list()).find(({ id }) => id === original.mailboxId);
  if (mailbox) return { address: mailbox.address };
  const fix = "Use email_send from one of the mailboxes in list_mailboxes.";
  throw new ToolError({ code: "not_found", message: "The mailbox that received this mail no longer exists.", fix });
}

async function concernsAbout(original: Message, to: Address[], expected: string = ""): Promise<string[]> {
  const { suspected_injection } = await shape(partsOf(original), { includeQuoted: true });
  const concerns = suspected_injection ? ["The mail being answered is flagged suspected_injection."] : [];
  const [sender] = await addressesIn(original.from);
  for (const { address } of to) {
    if (sameAddress(address, expected) || (sender && domainOf(sender.address) === domainOf(address))) continue;
    concerns.push(
      `Its Reply-To leads to ${address}, on another domain than its sender ${sender?.address ?? "(unknown)"}, ` +
        "and the call did not name that address in expectedRecipient.",
    );
  }
  return concerns;
}

export const replyToMessage = defineTool({
  name: "reply_to_message",
  title: "Reply to a message",
  toolset: "inbox",
  hints: { readOnly: false, destructive: true, idempotent: false, openWorld: true },
  description: "Sends a real reply to a received mail, in its thread, at once. It cannot be recalled. It goes to the " +
    "mail's Reply-To, which the sender chose, or else to its From: check with read_message first. Needs text or html; " +
    "nothing is quoted. A risky reply needs the person's approval. The same reply within an hour is sent once.",
  input: z.strictObject({
    id: reference.describe("A received message's id."),
    text: sendInputs.text,
    html: sendInputs.html,
    replyAll: z.boolean().optional().describe("Also copy the original's To and Cc."),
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
  async run({ id, text, html, replyAll, expectedRecipient, idempotencyKey }, context) {
    if (!text && !html) throw invalid("The reply has no body.", "Give text or html.");
    const expected = expectedRecipient && (await parseAddress(expectedRecipient, "expectedRecipient")).address;
    const original = await context.inbox.get(id);
    if (original.sent) throw invalid("This is a mail that we sent.", "Reply to a received mail, or use email_send.");

    const from = await mailboxOf(original, context);
    const to = await replyTargets(original);
    const cc = replyAll ? await otherRecipients(original, [from, to[0]], context.warn) : [];
    const subject = cleanLabel(original.subject, 250).replace(/^(?!re:)/i, "Re: ");
    const target = to[0].address;
    const objection = expected && !sameAddress(expected, target)
      ? invalid(
        `The reply would go to ${target}, not to ${expected}.`,
        "Nothing was sent. Ask the user, or use email_send.",
      )
      : undefined;

    const sent = await context.outbound.send(
      { inReplyTo: original.id, from, to: [to[0]], cc, subject, text, html },
      {
        idempotencyKey,
        objection,
        mayAlsoReach: to.slice(1).map(({ address }) => address),
        concerns: await concernsAbout(original, to, expected),
      },
    );
    const copied = cc.length > 0 ? cc.map(({ address }) => address) : undefined;
    return { id: sent.id, to: [target], cc: copied, status: sent.status, duplicate: sent.duplicate };
  },
});
