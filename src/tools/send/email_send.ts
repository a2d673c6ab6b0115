import { z } from "zod";
import type { OutgoingMail } from "../../backend/sending.ts";
import type { Sent } from "../../outbound/types.ts";
import { type Address, parseAddress } from "../../support/address.ts";
import { invalid, quote } from "../../support/errors.ts";
import { defineTool, type Offer, type ToolContext } from "../define_tool.ts";
import { instantOf, recordOf, reference, textOrNumber } from "../fields.ts";
import { attachmentsInput, FileCollector } from "./attachments.ts";
import { addresses, parseAll, sendInputs } from "./fields.ts";
import { forwardedBody, forwardedSubject, linkPictures, withWayRoundForward } from "./forward.ts";

const tagPart = z.string().regex(/^[a-zA-Z0-9_-]{1,256}$/, "must be 1 to 256 letters, digits, _ or -");
const variableName = z.string().regex(/^\w{1,50}$/, "keys are 1 to 50 letters, digits or _");

const input = z.strictObject({
  from: z.string().min(1).describe("a@example.com or Name <a@example.com>."),
  to: addresses.min(1),
  subject: z.string().min(1).max(255).optional().describe("Required, except with forwardId or template."),
  text: sendInputs.text,
  html: sendInputs.html,
  cc: addresses.optional(),
  bcc: addresses.optional(),
  replyTo: addresses.optional().describe("Usually must be on the from domain."),
  forwardId: reference.optional().describe("Forward this mail and its files, under text or html as a note."),
  attachments: attachmentsInput,
  draft: sendInputs.draft,
  headers: recordOf(z.string(), z.string().max(10_000)).optional().describe("Not envelope or addressing headers."),
  tags: z.array(z.strictObject({ name: tagPart, value: tagPart })).max(100).optional()
    .describe("Letters, digits, _ and - only."),
  template: z.strictObject({ id: reference, variables: recordOf(variableName, textOrNumber).optional() }).optional()
    .describe("A stored template. Its subject and HTML win."),
  scheduledAt: z.string().min(1).optional().describe(
    "Future ISO 8601 time with zone. from must be a mailbox, with no replyTo, headers, tags, template or channelId.",
  ),
  channelId: reference.optional().describe("A label only: opt-outs are not checked."),
  idempotencyKey: sendInputs.idempotencyKey,
});
type Input = Omit<z.infer<typeof input>, "from"> & { from?: string };

function inputFor({ can }: Offer): z.ZodType {
  const shape: Record<string, z.ZodType> = { ...input.shape };
  if (!can("many_mailboxes")) {
    shape.from = z.string().min(1).optional().describe("One of the account's aliases. The account by default.");
    shape.replyTo = addresses.optional();
  }
  if (!can("templates")) {
    for (const field of ["template", "tags", "channelId"]) delete shape[field];
    shape.subject = input.shape.subject.describe("Required, except with forwardId.");
  }
  if (!can("scheduling")) delete shape.scheduledAt;
  return z.strictObject(shape);
}

function descriptionFor({ can, draftsOnly }: Offer): string {
  return [
    draftsOnly
      ? "Saves one email as a draft for the user to send. This server sends nothing."
      : "Sends one real email, which cannot be recalled. Not for bulk or marketing mail.",
    can("domains") && "from must be on a verified domain (list_domains).",
    `Needs text, html${can("templates") ? ", template" : ""} or forwardId.`,
    can("contacts") && !draftsOnly && "Only blocked or suppressed contacts are held back, not unsubscribed ones.",
    !draftsOnly && "The same mail within an hour is sent once, so retry with unchanged input.",
    "To answer a mail, use reply_to_message.",
  ].filter(Boolean).join(" ");
}

function sendTimeOf(typed: string): string {
  const instant = instantOf(typed);
  if (instant) return instant;
  const fix = `Give a future ISO 8601 time with Z or an offset. It is now ${new Date().toISOString()}.`;
  throw invalid(`scheduledAt is not a date and time with a zone: ${quote(typed)}.`, fix);
}

async function senderOf(typed: string | undefined, { outbound }: ToolContext): Promise<Address> {
  const from = typed === undefined ? outbound.own[0] : await parseAddress(typed, "from");
  if (from) return from;
  throw invalid("from is required.", "Give the address to send from.");
}

function requireContent({ subject, text, html, template, forwardId }: Input): void {
  if (template && forwardId) throw invalid("A template would replace the forwarded mail.", "Give only one of the two.");
  if (template || forwardId) return;
  if (!subject) throw invalid("subject is required.", "Give a subject.");
  if (!text && !html) {
    throw invalid("The mail has no body.", "Give text or html, or a template or forwardId where offered.");
  }
}

async function send(input: Input, context: ToolContext): Promise<Sent> {
  requireContent(input);
  const { forwardId, attachments, draft, idempotencyKey, ...fields } = input;
  const collector = new FileCollector(context);
  const mail: OutgoingMail = {
    ...fields,
    from: await senderOf(input.from, context),
    to: await parseAll(input.to, "to"),
    cc: await parseAll(input.cc, "cc"),
    bcc: await parseAll(input.bcc, "bcc"),
    replyTo: await parseAll(input.replyTo, "replyTo"),
    subject: input.subject ?? "",
    scheduledAt: input.scheduledAt && sendTimeOf(input.scheduledAt),
    attachments: collector.files,
  };
  const original = forwardId === undefined ? undefined : await context.inbox.get(forwardId);
  if (original) {
    const html = linkPictures(original, await collector.addForwarded(original));
    Object.assign(mail, forwardedBody(input, { ...original, html }));
    mail.subject = input.subject ?? forwardedSubject(original);
  }
  await collector.addAll(attachments);
  return await context.outbound.send(mail, {
    idempotencyKey,
    draft,
    passedOn: { forward: original && { original, note: input }, files: collector.passedOn },
    assess: () => collector.concerns(),
  }).catch((error) => {
    throw original ? withWayRoundForward(error) : error;
  });
}

export const emailSend = defineTool({
  name: "email_send",
  title: "Send an email",
  toolset: "send",
  hints: { readOnly: false, destructive: true, idempotent: false, openWorld: true },
  description: descriptionFor({ can: () => true, draftsOnly: false }),
  input,
  tailor: (offer) => ({ description: descriptionFor(offer), input: inputFor(offer) }),
  output: z.object({
    id: z.string().optional(),
    messageId: z.string().optional(),
    status: z.string(),
    timestamp: z.string().optional(),
    duplicate: z.boolean(),
    refused: z.array(z.string()).optional(),
  }),
  run: send,
});
