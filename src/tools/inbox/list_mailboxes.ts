import { z } from "zod";
import { cleanTexts } from "../../context/label.ts";
import { domainOf } from "../../support/hostname.ts";
import { defineTool } from "../define_tool.ts";
import { nameOfDomain } from "../domains/lookup.ts";
import { domainReference } from "../domains/schemas.ts";
import { pageInputs, pagination } from "../fields.ts";

export const listMailboxes = defineTool({
  name: "list_mailboxes",
  title: "List mailboxes",
  toolset: "inbox",
  hints: { readOnly: true, destructive: false, idempotent: true, openWorld: false },
  description: "Lists the organization's mailboxes, newest first, to find one for read_mailbox. An active mailbox " +
    "works only once its domain is verified.",
  tailor: ({ can, accounts }) =>
    can("many_mailboxes") ? {} : {
      description: `Gives ${
        accounts.length > 1 ? "each" : "the"
      } account's address and aliases, and its folders with their unread counts.`,
    },
  input: z.strictObject({ domain: domainReference.optional(), ...pageInputs }),
  output: z.object({
    mailboxes: z.array(z.object({
      id: z.string(),
      address: z.string(),
      displayName: z.string().optional(),
      aliases: z.array(z.string()).optional(),
      status: z.string().optional(),
    })),
    pagination,
    folders: z.array(
      z.object({
        mailbox: z.string().optional(),
        name: z.string(),
        role: z.string().optional(),
        unread: z.number().optional(),
      }),
    )
      .optional(),
  }),
  async run({ domain, page, limit }, { domains, mailboxes }) {
    const name = domain && await nameOfDomain(domain, domains);
    const all = (await mailboxes.list()).filter(({ address }) => !name || domainOf(address).toLowerCase() === name);
    return {
      mailboxes: cleanTexts(all.slice((page - 1) * limit, page * limit)),
      pagination: { page, limit, total: all.length, hasMore: page * limit < all.length },
      folders: cleanTexts(await mailboxes.folders?.()),
    };
  },
});
