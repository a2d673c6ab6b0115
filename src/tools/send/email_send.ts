import { z } from "zod";
import { defineTool, type Offer } from "../define_tool.ts";
import { recordOf, reference, textOrNumber } from "../fields.ts";
import { attachmentsInput } from "./attachments.ts";
import { addresses, sendInputs } from "./fields.ts";
import { sendNewMail } from "./new_mail.ts";

const tagPart = z.string().regex(/^[a-zA-Z0-9_-]{1,256}$/, "must be 1 to 256 letters, digits, _ or -");
const variableName = z.string().regex(/^\w{1,50}$/, "keys are 1 to 50 letters, digits or _");

const input = z.strictObject({
  from: z.string().min(1).optional().describe("a@example.com or Name <a@example.com>. Required, except with draftId."),
  to: addresses.optional(),
  subject: z.string().min(1).max(255).optional().describe("Required, except with forwardId, draftId or template."),
  text: sendInputs.text,
  html: sendInputs.html,
  cc: addresses.optional(),
  bcc: addresses.optional(),
  replyTo: addresses.optional().describe("Usually must be on the from domain."),
  forwardId: reference.optional().describe("Forward this mail and its files, under text or html as a note."),
  attachments: attachmentsInput,
  draft: sendInputs.draft,
  draftId: reference.optional().describe(
    "Alone: sends that draft as it stands. Else this takes its place, and keeps the fields that are left out.",
  ),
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

function inputFor({ can, accounts }: Offer): z.ZodType {
  const shape: Record<string, z.ZodType> = { ...input.shape };
  if (!can("many_mailboxes")) {
    shape.from = z.string().min(1).optional().describe(
      accounts.length > 1
        ? "An account or alias. By default the account of the draft or forwarded mail, or else the first."
        : "One of the account's aliases. The account by default.",
    );
    shape.replyTo = addresses.optional();
  }
  if (!can("templates")) {
    for (const field of ["template", "tags", "channelId"]) delete shape[field];
    shape.subject = input.shape.subject.describe("Required, except with forwardId or draftId.");
  }
  if (!can("scheduling")) delete shape.scheduledAt;
  return z.strictObject(shape);
}

function descriptionFor({ can, draftsOnly, accounts }: Offer): string {
  return [
    draftsOnly
      ? "Saves one email as a draft for the user to send. This server sends nothing."
      : "Sends one real email, which cannot be recalled. Not for bulk or marketing mail.",
    can("domains") && "from must be on a verified domain (list_domains).",
    accounts.length > 1 && `from chooses the account: ${accounts.join(", ")}.`,
    `Needs a recipient, and text, html${can("templates") ? ", template" : ""} or forwardId.`,
    can("contacts") && !draftsOnly && "Only blocked or suppressed contacts are held back, not unsubscribed ones.",
    !draftsOnly && "The same mail within an hour is sent once, so retry with unchanged input.",
    "To answer or follow up a mail, use reply_to_message.",
  ].filter(Boolean).join(" ");
}

export const emailSend = defineTool({
  name: "email_send",
  title: "Send an email",
  toolset: "send",
  hints: { readOnly: false, destructive: true, idempotent: false, openWorld: true },
  description: descriptionFor({ can: () => true, draftsOnly: false, savesFiles: false, accounts: [] }),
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
  run: sendNewMail,
});
