import { z } from "zod";
import { parseAddress } from "../../support/address.ts";
import { recordOf, reference, textOrNumber } from "../fields.ts";

export const contactId = reference.describe("From contacts_get or contacts_list.");

export const contactEmail = z.string().trim().min(1).max(255);

export const contactStatus = z.enum(["subscribed", "unsubscribed", "blocked"]);

export const contactProperties = recordOf(
  z.string().regex(/^[a-z0-9_]{1,255}$/, "keys use only a-z, 0-9 and _"),
  textOrNumber,
);

export const subscription = z.strictObject({ channelId: reference, subscription: z.enum(["opt_in", "opt_out"]) });

/** What both create and update can set. */
export const contactInputs = {
  firstName: z.string().max(255).optional(),
  lastName: z.string().max(255).optional(),
  status: contactStatus.optional(),
  properties: contactProperties.optional().describe("Strings or numbers. Keys use a-z, 0-9 and _."),
};

/** The bare address in what was typed, such as `Ada <ada@example.com>`. */
export async function addressIn(typed: string): Promise<string> {
  return (await parseAddress(typed, "email")).address;
}

export const named = z.object({ id: z.string(), name: z.string().optional() });

export const listedContact = z.object({
  id: z.string(),
  email: z.string(),
  firstName: z.string().optional(),
  lastName: z.string().optional(),
  status: z.string().optional(),
  channels: z.array(named.extend({ subscription: z.string().optional() })).optional(),
  suppressionReason: z.string().optional(),
  suppressedAt: z.string().optional(),
  createdAt: z.string().optional(),
  updatedAt: z.string().optional(),
});

export const oneContact = z.object({
  contact: listedContact.extend({
    properties: z.record(z.string(), textOrNumber).optional(),
    groups: z.array(named).optional(),
  }),
});
