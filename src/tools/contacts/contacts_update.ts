import { z } from "zod";
import { cleanTexts } from "../../context/label.ts";
import { invalid } from "../../support/errors.ts";
import { defineTool } from "../define_tool.ts";
import { reference } from "../fields.ts";
import { addressIn, contactEmail, contactInputs, contactProperties, oneContact, subscription } from "./schemas.ts";

/** Each group and channel takes a request, and Reloop allows this many of each kind a minute. */
const MAX_MEMBERSHIPS = 30;
const groupIds = z.array(reference).max(MAX_MEMBERSHIPS).optional();

/** The name also reads as a switch for `properties`, and an empty object is just that. */
function fromSwitch(value: unknown): unknown {
  if (value === true || value === "true") return {};
  return value === false || value === "false" ? undefined : value;
}

export const contactsUpdate = defineTool({
  name: "contacts_update",
  title: "Update a contact",
  toolset: "contacts",
  needs: "contacts",
  hints: { readOnly: false, destructive: false, idempotent: true, openWorld: false },
  description: "Changes the given fields. properties replaces the whole set; mergeProperties keeps the others. Only " +
    "blocked stops transactional mail. Setting subscribed lifts a bounce or complaint suppression.",
  input: z.strictObject({
    id: reference,
    email: contactEmail.optional(),
    ...contactInputs,
    mergeProperties: z.preprocess(fromSwitch, contactProperties.optional()).optional(),
    addGroupIds: groupIds,
    removeGroupIds: groupIds,
    channels: z.array(subscription).max(MAX_MEMBERSHIPS).optional(),
  }),
  output: oneContact,
  async run({ id, ...changes }, { contacts }) {
    if (Object.values(changes).every((value) => value === undefined)) {
      throw invalid("There is nothing to change.", "Give a field to set, or groups or channels to change.");
    }
    if (changes.addGroupIds?.some((groupId) => changes.removeGroupIds?.includes(groupId))) {
      throw invalid("A group is in both addGroupIds and removeGroupIds.", "Give each group in one of them.");
    }
    const email = changes.email && await addressIn(changes.email);
    return { contact: cleanTexts(await contacts.update(id, { ...changes, email })) };
  },
});
