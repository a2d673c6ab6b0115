import { z } from "zod";
import { invalid } from "../../support/errors.ts";
import { defineTool } from "../define_tool.ts";
import { addressIn, contactEmail, contactId, contactInputs, oneContact } from "./schemas.ts";

export const contactsUpdate = defineTool({
  name: "contacts_update",
  title: "Update a contact",
  toolset: "contacts",
  needs: "contacts",
  hints: { readOnly: false, destructive: false, idempotent: true, openWorld: false },
  description:
    "Changes the given fields of a contact. properties replaces the whole set: call contacts_get first and " +
    "merge. Only blocked stops transactional mail; unsubscribed does not. Setting subscribed lifts a bounce or " +
    "complaint suppression.",
  input: z.strictObject({ id: contactId, email: contactEmail.optional(), ...contactInputs }),
  output: oneContact,
  async run({ id, ...fields }, { contacts }) {
    if (Object.keys(fields).length === 0) {
      throw invalid("There is nothing to change.", "Give email, firstName, lastName, status or properties.");
    }
    return { contact: await contacts.update(id, { ...fields, email: fields.email && await addressIn(fields.email) }) };
  },
});
