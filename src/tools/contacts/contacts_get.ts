import { z } from "zod";
import { cleanTexts } from "../../context/label.ts";
import { invalid } from "../../support/errors.ts";
import { defineTool } from "../define_tool.ts";
import { reference } from "../fields.ts";
import { addressIn, contactEmail, oneContact } from "./schemas.ts";

export const contactsGet = defineTool({
  name: "contacts_get",
  title: "Get a contact",
  toolset: "contacts",
  needs: "contacts",
  hints: { readOnly: true, destructive: false, idempotent: true, openWorld: false },
  description: "Gets one contact with its properties, groups and channels. Give either id or email.",
  input: z.strictObject({
    id: reference.optional(),
    email: contactEmail.optional().describe("The whole address, in any letter case."),
  }),
  output: oneContact,
  async run({ id, email }, { contacts }) {
    if (id && !email) return { contact: cleanTexts(await contacts.get(id)) };
    if (email && !id) return { contact: cleanTexts(await contacts.getByEmail(await addressIn(email))) };
    throw invalid("Give exactly one of id and email.", "Pass the contact's id, or else its address as email.");
  },
});
