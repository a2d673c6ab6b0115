import { z } from "zod";
import { defineTool } from "../define_tool.ts";
import { reference } from "../fields.ts";
import { attachmentsInput } from "../send/attachments.ts";
import { addresses, sendInputs } from "../send/fields.ts";
import { sendReply } from "./reply.ts";

const WHERE_IT_GOES = "It goes to the mail's Reply-To, which the sender chose, or else to its From: check with " +
  "read_message first. On the user's own mail it follows up, to that mail's To. Needs text, html or rsvp.";

export const replyToMessage = defineTool({
  name: "reply_to_message",
  title: "Reply to a message",
  toolset: "inbox",
  hints: { readOnly: false, destructive: true, idempotent: false, openWorld: true },
  description: `Sends a real reply to a mail, in its thread, at once. It cannot be recalled. ${WHERE_IT_GOES} ` +
    "A risky reply needs the person's approval. The same reply within an hour is sent once.",
  tailor: ({ draftsOnly }) =>
    draftsOnly
      ? {
        description:
          `Saves a reply as a draft in its thread, for the user to send. This server sends nothing. ${WHERE_IT_GOES}`,
      }
      : {},
  input: z.strictObject({
    id: reference,
    text: sendInputs.text,
    html: sendInputs.html,
    quote: z.boolean().optional().meta({ default: true }).describe("Put the original under the reply."),
    rsvp: z.enum(["accepted", "declined", "tentative"]).optional().describe(
      "Answer the mail's invitation, to its organizer.",
    ),
    replyAll: z.boolean().optional().describe("Also copy the original's To and Cc."),
    cc: addresses.optional(),
    attachments: attachmentsInput,
    draft: sendInputs.draft,
    draftId: reference.optional().describe("A draft that this reply takes the place of."),
    expectedRecipient: reference.optional().describe("The address that the user means to answer."),
    idempotencyKey: sendInputs.idempotencyKey,
  }),
  output: z.object({
    id: z.string().optional(),
    to: z.array(z.string()),
    cc: z.array(z.string()).optional(),
    bcc: z.array(z.string()).optional(),
    status: z.string(),
    duplicate: z.boolean(),
  }),
  run: sendReply,
});
