import { z } from "zod";
import { reference } from "../fields.ts";

export const domainReference = reference.describe("The domain's name or id.");

export const domain = z.object({
  id: z.string(),
  domain: z.string(),
  status: z.string(),
  sending: z.boolean(),
  receiving: z.boolean(),
  tracking: z.boolean(),
  problem: z.string().optional(),
  dailyCap: z.number().optional(),
});

export const records = z.array(z.object({
  name: z.string(),
  type: z.string(),
  value: z.string(),
  priority: z.number().optional(),
  purpose: z.string().optional(),
  kind: z.string().optional(),
  status: z.string(),
}));
