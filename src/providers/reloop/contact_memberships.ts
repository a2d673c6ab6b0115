import type { ContactChanges } from "../../backend/contacts.ts";
import { attempt, quote, ToolError } from "../../support/errors.ts";
import type { Requester } from "./request.ts";
import { isWire, malformed, path, type Wire } from "./wire.ts";

/** The advice for a group or channel that Reloop does not have. */
export const ON_CATALOG = { 404: { fix: "contacts_list with includeCatalog has the ids of all groups and channels." } };

interface Step {
  about: string;
  method: "POST" | "PATCH" | "DELETE";
  path: string;
  body?: Wire;
}

/** Enrolling by POST fails on a repeat, while PATCH enrols where needed. So every step is safe to repeat. */
function stepsOf({ addGroupIds = [], removeGroupIds = [], channels = [] }: ContactChanges): Step[] {
  const inGroup = (method: Step["method"]) => (id: string): Step => (
    { about: `group ${quote(id)}`, method, path: path`/api/contacts/group/${id}` }
  );
  return [
    ...addGroupIds.map(inGroup("POST")),
    ...removeGroupIds.map(inGroup("DELETE")),
    ...channels.map(({ channelId, subscription }): Step => ({
      about: `channel ${quote(channelId)}`,
      method: "PATCH",
      path: path`/api/contacts/channel/${channelId}`,
      body: { subscription },
    })),
  ];
}

/** Changes a contact's groups and channels, one request each, and stops at the first that fails. */
export async function changeMemberships(request: Requester, id: string, changes: ContactChanges): Promise<void> {
  for (const { about, body, ...target } of stepsOf(changes)) {
    const outcome = await attempt(request({
      ...target,
      body: { contact_id: id, ...body },
      howToCheck: "look the contact up with contacts_get. Repeating the update does no harm.",
      on: ON_CATALOG,
      read: (reply) => (isWire(reply) && reply.success !== false) || malformed("a confirmed change"),
    }));
    if (!(outcome instanceof ToolError)) continue;
    const why =
      `The update stopped at the ${about}. Any other fields, and the groups and channels before it, are saved.`;
    throw new ToolError({ ...outcome.details, why });
  }
}
