import { z } from "zod";
import { cleanTexts } from "../../context/label.ts";
import { defineTool } from "../define_tool.ts";
import { pageInputs, pagination, reference, search } from "../fields.ts";
import { contactStatus, listedContact, named } from "./schemas.ts";

export const contactsList = defineTool({
  name: "contacts_list",
  title: "List contacts",
  toolset: "contacts",
  needs: "contacts",
  hints: { readOnly: true, destructive: false, idempotent: true, openWorld: false },
  description: "Lists or searches contacts, newest first. Properties and groups are not listed: use contacts_get. " +
    "counts ignores search and status.",
  input: z.strictObject({
    ...pageInputs,
    search: search.optional().describe("Part of the address. Names are not searched."),
    status: contactStatus.optional(),
    channelId: reference.optional().describe("Only contacts that opted in to this channel."),
    groupId: reference.optional(),
    includeCatalog: z.boolean().optional().describe("Also give the ids and names of all groups and channels."),
  }),
  output: z.object({
    contacts: z.array(listedContact),
    pagination,
    counts: z.object({ total: z.number(), subscribed: z.number(), unsubscribed: z.number() }).partial(),
    groups: z.array(named).optional(),
    channels: z.array(named).optional(),
  }),
  async run({ includeCatalog, ...query }, { contacts }) {
    const [page, catalog] = await Promise.all([contacts.list(query), includeCatalog ? contacts.catalog() : {}]);
    return cleanTexts({ ...page, ...catalog });
  },
});
