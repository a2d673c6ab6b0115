import { z } from "zod";
import { defineTool } from "../define_tool.ts";
import { contactId } from "./schemas.ts";

export const contactsDelete = defineTool({
  name: "contacts_delete",
  title: "Delete a contact",
  toolset: "contacts",
  needs: "contacts",
  hints: { readOnly: false, destructive: true, idempotent: true, openWorld: false },
  description:
    "Deletes a contact with its properties and opt-outs. This cannot be undone, and it lifts the contact's " +
    "suppression, so the address can be mailed again. To stop mail, set status to blocked with contacts_update instead.",
  input: z.strictObject({ id: contactId }),
  output: z.object({ deleted: z.boolean(), id: z.string() }),
  async run({ id }, { contacts }) {
    await contacts.delete(id);
    return { deleted: true, id };
  },
});
