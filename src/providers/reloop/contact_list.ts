import type { Contact, ContactPage, ContactQuery } from "../../backend/contacts.ts";
import type { Call } from "../../backend/provider.ts";
import { invalid } from "../../support/errors.ts";
import { ON_CATALOG } from "./contact_memberships.ts";
import { readContact } from "./contact_wire.ts";
import type { Requester } from "./request.ts";
import { count, envelope, isWire, path, type Wire } from "./wire.ts";

/** The route that lists all contacts. */
export const LIST = "/api/contacts/list";

/** Older installs read `%` and `_` as wildcards, and the list of a group is not documented to filter at all. */
function trueMatches(contacts: Contact[], { search = "", status, groupId }: ContactQuery, call: Call): Contact[] {
  if (!groupId && !/[%_]/.test(search)) return contacts;
  const matches = contacts.filter((contact) =>
    contact.email.toLowerCase().includes(search.toLowerCase()) && (!status || contact.status === status)
  );
  if (matches.length < contacts.length) {
    call.warn("Reloop also listed contacts that do not match. They are left out, but counted in total.");
  }
  return matches;
}

function readPage(body: unknown, query: ContactQuery, call: Call): ContactPage {
  const wire: Wire = isWire(body) ? body : {};
  const contacts = isWire(wire.group) ? wire.group.contacts : wire.contacts;
  const { items, pagination } = envelope({ ...wire, contacts }, "contacts", query);
  // The list revives removed properties and never has groups.
  const listed = items.map((item) => ({ ...readContact(item), properties: undefined, groups: undefined }));
  if (query.channelId && wire.hasMore === undefined) {
    call.warn("This Reloop install may ignore channelId: check each contact's channels.");
  }
  const counts = {
    total: count(wire.totalContacts),
    subscribed: count(wire.subscribedContacts),
    unsubscribed: count(wire.unsubscribedContacts),
  };
  return { contacts: trueMatches(listed, query, call), pagination, counts };
}

/** One page of all contacts, or of a group's. */
export async function listContacts(request: Requester, call: Call, query: ContactQuery): Promise<ContactPage> {
  const { page, limit, search, status, channelId, groupId } = query;
  if (groupId && channelId) throw invalid("Reloop cannot list by groupId and channelId at once.", "Give one of them.");
  return await request({
    path: groupId ? path`/api/contacts/v1/groups/${groupId}/contacts` : LIST,
    query: { page, limit, search, status, channelId },
    on: groupId ? ON_CATALOG : undefined,
    read: (body) => readPage(body, query, call),
  });
}
