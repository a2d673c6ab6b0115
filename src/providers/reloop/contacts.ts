import { domainToUnicode } from "node:url";
import type {
  Contact,
  ContactChanges,
  ContactFields,
  ContactPage,
  ContactQuery,
  Contacts,
  Named,
  NewContact,
} from "../../backend/contacts.ts";
import type { Call } from "../../backend/provider.ts";
import { bareAddress, sameAddress } from "../../support/address.ts";
import { attempt, quote, ToolError, unless } from "../../support/errors.ts";
import { domainOf } from "../../support/hostname.ts";
import { LIST, listContacts } from "./contact_list.ts";
import { changeMemberships } from "./contact_memberships.ts";
import { readContact, readNamed } from "./contact_wire.ts";
import { allItems } from "./pages.ts";
import type { Requester } from "./request.ts";
import { isWire, malformed, path, text, type Wire } from "./wire.ts";

type Properties = Contact["properties"];

const NUMERIC = /^-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,3})?$/i;

/** Gives each value the type of its property's definition: Reloop reads numbers out as strings, yet refuses those. */
async function withDefinedTypes(request: Requester, properties: Properties): Promise<Properties> {
  const entries = Object.entries(properties ?? {});
  if (!entries.some(([, value]) => NUMERIC.test(String(value)))) return properties;

  const listing = Array.fromAsync(allItems(request, "/api/contacts/v1/properties/list", "properties"));
  const definitions = await unless(listing, "not_found", "forbidden") ?? [];
  const types = new Map(definitions.map((definition) => [definition.propertyName, definition.propertyType]));
  return Object.fromEntries(entries.map(([key, value]) => {
    if (types.get(key) === "string") return [key, String(value)];
    return [key, types.get(key) === "number" && NUMERIC.test(String(value)) ? Number(value) : value];
  }));
}

const NOT_FOUND = { code: "contact_not_found", fix: "Find the id with contacts_get or contacts_list." } as const;
const TAKEN = { code: "contact_already_exists", fix: "Get it with contacts_get, then use contacts_update." } as const;
const HOW_TO_CHECK = "look the contact up with contacts_get.";

/** Reloop's contacts service. */
export class ReloopContacts implements Contacts {
  constructor(private readonly request: Requester, private readonly call: Call) {}

  list(query: ContactQuery): Promise<ContactPage> {
    return listContacts(this.request, this.call, query);
  }

  async catalog(): Promise<{ groups: Named[]; channels: Named[] }> {
    const all = async (name: string): Promise<Named[]> =>
      (await Array.fromAsync(allItems(this.request, `/api/contacts/v1/${name}/list`, name))).flatMap(readNamed);
    const [groups, channels] = await Promise.all([all("groups"), all("channels")]);
    return { groups, channels };
  }

  get(id: string): Promise<Contact> {
    return this.request({ path: path`/api/contacts/retrieve/${id}`, on: { 404: NOT_FOUND }, read: readContact });
  }

  async getByEmail(email: string): Promise<Contact> {
    // Only newer installs retrieve by address, and only one that was stored in lower case.
    const direct = await unless(this.get(email.toLowerCase()), "contact_not_found", "not_found");
    if (direct && sameAddress(direct.email, email)) return direct;
    for await (const { id } of this.holdersOf(email)) return this.get(id);
    const fix = "Check the address, or search with contacts_list.";
    throw new ToolError({ code: "contact_not_found", message: `No contact has the address ${quote(email)}.`, fix });
  }

  async create(contact: NewContact): Promise<Contact> {
    const { groupIds = [], channels = [] } = contact;
    const created = await this.request({
      method: "POST",
      path: "/api/contacts/create",
      body: { ...await this.writable(contact), groupIds: contact.groupIds, channels: contact.channels },
      howToCheck: HOW_TO_CHECK,
      on: { 409: TAKEN },
      read: readContact,
    });
    if (groupIds.length + channels.length === 0) return created;

    const whole = await this.withMemberships(created);
    if (!whole) return created;
    this.warnOfSkipped("group", groupIds, whole.groups);
    this.warnOfSkipped("channel", channels.map((channel) => channel.channelId), whole.channels);
    return whole;
  }

  async update(id: string, changes: ContactChanges): Promise<Contact> {
    const { mergeProperties } = changes;
    // Reloop can only replace the whole set, and only a retrieve leaves out the values that were removed.
    const properties = mergeProperties
      ? { ...(await this.get(id)).properties, ...changes.properties, ...mergeProperties }
      : changes.properties;
    const updated = await this.patch(id, await this.writable({ ...changes, properties }, id));
    await changeMemberships(this.request, updated.id, changes);
    const matchable = bareAddress(updated.email)?.toLowerCase();
    if (updated.status === "blocked" && matchable && matchable !== updated.email) {
      this.call.warn(
        `Mail is not stopped yet: Reloop matches only ${matchable}. Set email to that, or block that contact.`,
      );
    }
    return await this.withMemberships(updated) ?? { ...updated, groups: undefined, channels: undefined };
  }

  async delete(id: string): Promise<void> {
    await this.request({
      method: "DELETE",
      path: path`/api/contacts/${id}`,
      howToCheck: HOW_TO_CHECK,
      on: { 404: NOT_FOUND },
      read: (body) => (isWire(body) && body.success !== false) || malformed("a confirmed deletion"),
    });
  }

  /** With no field to set, the contact is only looked up. */
  private patch(id: string, body: Wire): Promise<Contact> {
    if (Object.values(body).every((value) => value === undefined)) return this.get(id);
    return this.request({
      method: "PATCH",
      path: path`/api/contacts/${id}`,
      body,
      howToCheck: HOW_TO_CHECK,
      on: { 404: NOT_FOUND, 409: TAKEN },
      read: readContact,
    });
  }

  /** The contacts that have this address in any letter case. Reloop stores a non-ASCII domain as it was typed. */
  private async *holdersOf(email: string): AsyncGenerator<Contact> {
    const address = email.toLowerCase();
    const domain = domainOf(address);
    for (const search of new Set([address, address.slice(0, -domain.length) + domainToUnicode(domain)])) {
      for await (const item of allItems(this.request, LIST, "contacts", { search })) {
        if (text(item.id) && text(item.email)?.toLowerCase() === search) yield readContact(item);
      }
    }
  }

  /** Checks the address first: Reloop would accept a case twin, and answers 500 to a taken address on update. */
  private async writable(fields: ContactFields, id?: string): Promise<Wire> {
    let email = fields.email?.toLowerCase();
    const holders = email ? await Array.fromAsync(this.holdersOf(email)) : [];
    const other = holders.find((holder) => holder.id !== id);
    // Where twins exist already, repeating the contact's own address must not fail the rest of the update.
    if (other && holders.some((holder) => holder.id === id)) email = undefined;
    else if (other) throw new ToolError({ ...TAKEN, message: `The contact ${other.id} already has this address.` });
    const { firstName, lastName, status } = fields;
    return { email, firstName, lastName, status, properties: await withDefinedTypes(this.request, fields.properties) };
  }

  /** Only a retrieve knows the memberships. The write stands even when that fails. */
  private async withMemberships(written: Contact): Promise<Contact | undefined> {
    const stored = await attempt(this.get(written.id));
    if (!(stored instanceof ToolError)) return { ...written, groups: stored.groups, channels: stored.channels };
    this.call.warn("The contact was saved, but its groups and channels could not be read back: use contacts_get.");
    return undefined;
  }

  private warnOfSkipped(kind: string, wanted: string[], joined: Named[] = []): void {
    for (const id of wanted.filter((id) => !joined.some((named) => named.id === id))) {
      this.call.warn(`Reloop skipped the unknown ${kind} ${quote(id)}. contacts_list with includeCatalog has the ids.`);
    }
  }
}
