import { z } from "zod";
import type { Organization } from "../organization.ts";
import { type ContactRow, newRow } from "../rows.ts";
import { byId, type Exchange, like, paged, refuse, type Routes, valid } from "../wire.ts";

const fields = z.object({
  email: z.string().regex(/^[^\s@]+@[^\s@]+\.[^\s@]+$/),
  firstName: z.string().optional(),
  lastName: z.string().optional(),
  status: z.enum(["subscribed", "unsubscribed", "blocked"]).optional(),
  properties: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
});
const enrolment = z.object({ channelId: z.string(), subscription: z.enum(["opt_in", "opt_out"]) });
const newContact = fields.extend({
  groupIds: z.array(z.string()).optional(),
  channels: z.array(enrolment).optional(),
});

function defineProperties(org: Organization, properties: ContactRow["properties"]): void {
  const typeOf = (name: string): string | undefined =>
    org.properties.find(({ propertyName }) => propertyName === name)?.propertyType;
  for (const [name, value] of Object.entries(properties)) {
    if (!/^[a-z0-9_]+$/.test(name)) refuse(400, "Invalid property name");
    const type: string = typeof value;
    if ((typeOf(name) ?? type) !== type) refuse(400, "Property type mismatch");
  }
  for (const [propertyName, value] of Object.entries(properties)) {
    if (!typeOf(propertyName)) org.properties.push({ ...newRow("prop"), propertyName, propertyType: typeof value });
  }
}

/** Stores a contact as typed, skipping unknown groups and channels. */
export function addContact(org: Organization, input: z.input<typeof newContact>): ContactRow {
  const { email, properties = {}, groupIds = [], channels = [] } = input;
  if (org.contacts.some((contact) => contact.email === email)) refuse(409, "Contact already exists");
  defineProperties(org, properties);
  const contact: ContactRow = {
    ...newRow("con"),
    email,
    firstName: input.firstName || null,
    lastName: input.lastName || null,
    status: input.status ?? "subscribed",
    suppressionReason: null,
    properties,
    everSet: properties,
    groupIds: groupIds.filter((id) => org.groups.some((group) => group.id === id)),
    enrolments: channels.filter(({ channelId }) => org.channels.some((channel) => channel.id === channelId)),
  };
  org.contacts.push(contact);
  return contact;
}

/** Each route fills the same fields in its own way. */
function show(
  contact: ContactRow,
  route: "list" | "retrieve" | "create" | "update",
  { org, isNewer }: Exchange,
): object {
  const { properties, everSet, groupIds, enrolments, ...plain } = contact;
  const isRead = route === "list" || route === "retrieve";
  const values = Object.entries(route === "list" ? everSet : properties);
  const channels = org.channels.flatMap(({ id, name, defaultSubscription }) => {
    const enrolment = enrolments.find(({ channelId }) => channelId === id);
    return enrolment || !isNewer ? [{ id, name, subscription: enrolment?.subscription ?? defaultSubscription }] : [];
  });
  const groups = org.groups.filter(({ id }) => groupIds.includes(id)).map(({ id, name }) => ({ id, name }));
  return {
    object: "contact",
    ...plain,
    suppressedAt: contact.suppressionReason && contact.updatedAt,
    properties: Object.fromEntries(values.map(([name, value]) => [name, isRead ? String(value) : value])),
    groups: route === "retrieve" ? groups : [],
    channels: isRead || (route === "create" && isNewer) ? channels : [],
  };
}

/** A page of some contacts, with counts that ignore `search` and `status`. */
function pageOf(exchange: Exchange, counted: ContactRow[]): Record<string, unknown> {
  const { isNewer, query: { search = "", status } } = exchange;
  const matches = counted.filter((contact) =>
    (!status || contact.status === status) &&
    (isNewer ? contact.email.toLowerCase().includes(search.toLowerCase()) : like(contact.email, search))
  );
  return {
    ...paged(exchange, "contacts", matches, 100, (contact) => show(contact, "list", exchange)),
    totalContacts: counted.length,
    subscribedContacts: counted.filter((contact) => contact.status === "subscribed").length,
    unsubscribedContacts: counted.filter((contact) => contact.status === "unsubscribed").length,
  };
}

function list(exchange: Exchange): object {
  const { org, isNewer, query: { channelId } } = exchange;
  const counted = org.contacts.filter(({ enrolments }) =>
    !isNewer || !channelId || enrolments.some((one) => one.channelId === channelId && one.subscription === "opt_in")
  );
  return { object: "contact", ...pageOf(exchange, counted) };
}

function listGroup(exchange: Exchange): object {
  const { org, params } = exchange;
  const group = byId(org.groups, params[0], "Group");
  const { contacts, ...page } = pageOf(exchange, org.contacts.filter(({ groupIds }) => groupIds.includes(group.id)));
  return { object: "contact_group", group: { ...group, contacts }, ...page };
}

function memberOf({ org, body }: Exchange): ContactRow {
  const { contact_id } = valid(z.object({ contact_id: z.string().optional() }), body);
  return byId(org.contacts, contact_id ?? refuse(400, "Invalid email"), "Contact");
}

function setGroup(exchange: Exchange, isMember: boolean): object {
  const contact = memberOf(exchange);
  const { id } = byId(exchange.org.groups, exchange.params[0], "Group");
  contact.groupIds = [...contact.groupIds.filter((groupId) => groupId !== id), ...isMember ? [id] : []];
  return { success: true, object: "contact", id: contact.id, groupId: id };
}

function setChannel(exchange: Exchange): object {
  const { subscription } = valid(enrolment.omit({ channelId: true }), exchange.body);
  const contact = memberOf(exchange);
  const channelId = byId(exchange.org.channels, exchange.params[0], "Channel").id;
  contact.enrolments = [...contact.enrolments.filter((one) => one.channelId !== channelId), {
    channelId,
    subscription,
  }];
  return { success: true, status: subscription === "opt_in" ? "enrolled" : "unenrolled", channelId, subscription };
}

function update(exchange: Exchange): object {
  const { org, params, body } = exchange;
  const changes = valid(fields.partial(), body);
  const contact = byId(org.contacts, params[0], "Contact");
  if (org.contacts.some((other) => other !== contact && other.email === changes.email)) {
    refuse(500, "Database operation failed");
  }
  defineProperties(org, changes.properties ?? {});
  const everSet = { ...contact.everSet, ...changes.properties };
  Object.assign(contact, changes, { everSet, updatedAt: new Date().toISOString() });
  if (changes.status === "subscribed") contact.suppressionReason = null;
  return show(contact, "update", exchange);
}

export const contactRoutes: Routes = {
  "GET /api/contacts/list": list,
  "GET /api/contacts/retrieve/*": (exchange) => {
    const { org, isNewer, params: [id] } = exchange;
    const byEmail = isNewer ? org.contacts.find(({ email }) => email === id?.toLowerCase()) : undefined;
    return show(byEmail ?? byId(org.contacts, id, "Contact"), "retrieve", exchange);
  },
  "POST /api/contacts/create": (exchange) =>
    show(addContact(exchange.org, valid(newContact, exchange.body)), "create", exchange),
  "PATCH /api/contacts/*": update,
  "DELETE /api/contacts/*": ({ org, params: [id] }) => {
    org.contacts.splice(org.contacts.indexOf(byId(org.contacts, id, "Contact")), 1);
    return { success: true, object: "contact", id, event: "contact.delete" };
  },
  "POST /api/contacts/group/*": (exchange) => setGroup(exchange, true),
  "DELETE /api/contacts/group/*": (exchange) => setGroup(exchange, false),
  "PATCH /api/contacts/channel/*": setChannel,
  "GET /api/contacts/v1/groups/*/contacts": listGroup,
  "GET /api/contacts/v1/groups/list": (exchange) => paged(exchange, "groups", exchange.org.groups, 100),
  "GET /api/contacts/v1/channels/list": (exchange) => paged(exchange, "channels", exchange.org.channels, 100),
  "GET /api/contacts/v1/properties/list": (exchange) => paged(exchange, "properties", exchange.org.properties, 10),
};
