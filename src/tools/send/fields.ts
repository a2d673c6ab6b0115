import { z } from "zod";
import { type Address, parseAddresses } from "../../support/address.ts";
import { invalid } from "../../support/errors.ts";

const MAX_ADDRESSES = 50;

/** A list of recipients, as typed. */
export const addresses = z.array(z.string()).max(MAX_ADDRESSES);

/** The inputs of every tool that sends. */
export const sendInputs = {
  text: z.string().min(1).max(100_000).optional().describe("Plain-text body."),
  html: z.string().min(1).max(512_000).optional().describe("HTML body."),
  draft: z.boolean().optional().describe("Save it for the user to review and send. Needs no approval."),
  idempotencyKey: z.string().min(1).max(500).optional()
    .describe("Leave out, or keep the same on a retry. A new value sends an identical mail again."),
};

/** Every address in a list of recipients, whose entries may hold several each. */
export async function parseAll(typed: string[] = [], field: string): Promise<Address[]> {
  const all: Address[] = [];
  for (const entry of typed) {
    all.push(...await parseAddresses(entry, field));
    if (all.length > MAX_ADDRESSES) throw invalid(`${field} has too many addresses.`, `Give ${MAX_ADDRESSES} at most.`);
  }
  return all;
}
