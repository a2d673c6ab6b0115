import { z } from "zod";
import { type Address, parseAddress, parseAddresses } from "../../support/address.ts";
import { invalid, quote } from "../../support/errors.ts";
import { defineTool } from "../define_tool.ts";
import { instantOf, recordOf, reference, sendInputs, textOrNumber } from "../fields.ts";

const MAX_ADDRESSES = 50;
const addresses = z.array(z.string()).max(MAX_ADDRESSES);
const tagPart = z.string().regex(/^[a-zA-Z0-9_-]{1,256}$/, "must be 1 to 256 letters, digits, _ or -");
const variableName = z.string().regex(/^\w{1,50}$/, "keys are 1 to 50 letters, digits or _");

async function parseAll(typed: string[] = [], field: string): Promise<Address[]> {
  const all: Address[] = [];
  for (const entry of typed) {
    all.push(...await parseAddresses(entry, field));
    if (all.length > MAX_ADDRESSES) throw invalid(`${field} has too many addresses.`, `Give ${MAX_ADDRESSES} at most.`);
  }
  return all;
}

function sendTimeOf(typed: string): string {
  const instant = instantOf(typed);
  if (instant) return instant;
  const fix = `Give a future ISO 8601 time with Z or an offset. It is now ${new Date().toISOString()}.`;
  throw invalid(`scheduledAt is not a date and time with a zone: ${quote(typed)}.`, fix);
}

export const emailSend = defineTool({
  name: "email_send",
  title: "Send an email",
  toolset: "send",
  hints: { readOnly: false, destructive: true, idempotent: false, openWorld: true },
  description: "Sends one real email, which cannot be recalled. Not for bulk or marketing mail. from must be on a " +
    "verified domain (list_domains). Needs text, html or template. Only blocked or suppressed contacts are held back, " +
    "not unsubscribed ones. The same mail within an hour is sent once, so retry with unchanged input. To answer a " +
    "mail, use reply_to_message.",
  input: z.strictObject({
    from: z.string().min(1).describe("a@example.com or Name <a@example.com>."),
    to: addresses.min(1),
    subject: z.string().min(1).max(255),
    text: sendInputs.text,
    html: sendInputs.html,
    cc: addresses.optional(),
    bcc: addresses.optional(),
    replyTo: addresses.optional().describe("Usually must be on the from domain."),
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
  }),
  output: z.object({
    id: z.string().optional(),
    messageId: z.string().optional(),
    status: z.string(),
    timestamp: z.string().optional(),
    duplicate: z.boolean(),
  }),
  async run({ idempotencyKey, ...input }, { outbound }) {
    if (!input.text && !input.html && !input.template) {
      throw invalid("The mail has no body.", "Give text, html or template.");
    }
    const mail = {
      ...input,
      from: await parseAddress(input.from, "from"),
      to: await parseAll(input.to, "to"),
      cc: await parseAll(input.cc, "cc"),
      bcc: await parseAll(input.bcc, "bcc"),
      replyTo: await parseAll(input.replyTo, "replyTo"),
      scheduledAt: input.scheduledAt && sendTimeOf(input.scheduledAt),
    };
    return outbound.send(mail, { idempotencyKey });
  },
});
