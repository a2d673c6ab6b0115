import { z } from "zod";

/** One address or a list of them. */
export const recipients = z.union([z.string(), z.array(z.string()).max(50)]).transform((value) => [value].flat());

/** The files of a mail, as every sending route takes them. */
export const attachments = z.array(
  z.object({
    filename: z.string().default("attachment"),
    content_type: z.string().default("application/octet-stream"),
    content: z.string().optional(),
    path: z.string().optional(),
    content_id: z.string().optional(),
  }),
);

/** Reloop counts UTF-16 units, so an emoji is two. */
function upTo(units: number): z.ZodString {
  return z.string().refine((text) => text.length <= units, `Expected string length less or equal to ${units}`);
}

/** What the mail service's send takes. */
export const sendBody = z.object({
  from: z.string(),
  to: recipients,
  cc: recipients.default([]),
  bcc: recipients.default([]),
  reply_to: recipients.default([]),
  subject: upTo(255).min(1),
  text: upTo(100_000).optional(),
  html: upTo(512_000).optional(),
  headers: z.record(z.string(), z.string()).default({}),
  template: z.object({ id: z.string(), variables: z.record(z.string(), upTo(2000).or(z.number())).default({}) })
    .optional(),
  attachments: attachments.default([]),
  scheduled_at: z.iso.datetime({ offset: true }).optional(),
  thread_id: z.string().optional(),
});
export type SendBody = z.output<typeof sendBody>;

/** Where Reloop delivers an entry: to the first stretch that looks to it like an address, whatever that cuts off. */
export function envelopeOf(entry: string): string {
  return (/[\w.%+-]{1,254}@[a-z\d.-]{1,254}\.[a-z]{2,}/i.exec(entry)?.[0] ?? entry).toLowerCase();
}
