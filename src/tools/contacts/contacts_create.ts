import { z } from "zod";
import { cleanTexts } from "../../context/label.ts";
import { defineTool } from "../define_tool.ts";
import { reference } from "../fields.ts";
import { addressIn, contactEmail, contactInputs, oneContact, subscription } from "./schemas.ts";

export const contactsCreate = defineTool({
  name: "contacts_create",
  title: "Create a contact",
  toolset: "contacts",
  needs: "contacts",
  hints: { readOnly: false, destructive: false, idempotent: false, openWorld: false },
  description: "Adds a contact. This sends nothing, and email_send does not need one. Fails if the address exists in " +
    "any letter case. status is subscribed by default; only blocked stops transactional mail. Get group and channel " +
    "ids first, from contacts_list with includeCatalog.",
  input: z.strictObject({
    email: contactEmail,
    ...contactInputs,
    groupIds: z.array(reference).max(100).optional(),
    channels: z.array(subscription).max(100).optional(),
  }),
  output: oneContact,
  async run({ email, ...fields }, { contacts }) {
    return { contact: cleanTexts(await contacts.create({ ...fields, email: await addressIn(email) })) };
  },
});
