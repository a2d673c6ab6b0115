import type { PageQuery, Pagination } from "./paging.ts";

/** A group or channel. */
export interface Named {
  /** Its id. */
  id: string;
  /** Its name. */
  name?: string;
}

/** A person in the address book. A field that is empty or not known is left out. */
export interface Contact {
  /** The contact's id. */
  id: string;
  /** The address, as stored. */
  email: string;
  /** Given name. */
  firstName?: string;
  /** Family name. */
  lastName?: string;
  /** `subscribed`, `unsubscribed` or `blocked`. */
  status?: string;
  /** Custom values by key. */
  properties?: Record<string, string | number>;
  /** The groups it belongs to. */
  groups?: Named[];
  /** Its channels, each with `opt_in` or `opt_out`. */
  channels?: (Named & { subscription?: string })[];
  /** Why mail to it is held back, such as `hard_bounce`. */
  suppressionReason?: string;
  /** Since when mail to it is held back. */
  suppressedAt?: string;
  /** When it was created. */
  createdAt?: string;
  /** When it last changed. */
  updatedAt?: string;
}

/** What can be set on a contact. */
export interface ContactFields {
  /** The address. */
  email?: string;
  /** Given name. */
  firstName?: string;
  /** Family name. */
  lastName?: string;
  /** `subscribed`, `unsubscribed` or `blocked`. */
  status?: string;
  /** The whole set of custom values. */
  properties?: Record<string, string | number>;
}

/** A contact to create. */
export interface NewContact extends ContactFields {
  /** The address. */
  email: string;
  /** Groups to join. */
  groupIds?: string[];
  /** Channels to opt in to or out of. */
  channels?: { channelId: string; subscription: string }[];
}

/** What to change about a contact. */
export interface ContactChanges extends ContactFields {
  /** Custom values to set, leaving the others. When it is given, `properties` is merged too. */
  mergeProperties?: Record<string, string | number>;
  /** Groups to join. */
  addGroupIds?: string[];
  /** Groups to leave. */
  removeGroupIds?: string[];
  /** Channels to opt in to or out of, leaving the others. */
  channels?: { channelId: string; subscription: string }[];
}

/** Which contacts to list. */
export interface ContactQuery extends PageQuery {
  /** Part of the address. */
  search?: string;
  /** Only this status. */
  status?: string;
  /** Only contacts that opted in to this channel. */
  channelId?: string;
  /** Only members of this group. */
  groupId?: string;
}

/** One page of contacts, without their groups and properties. */
export interface ContactPage {
  /** Newest first. */
  contacts: Contact[];
  /** Where the page stands. */
  pagination: Pagination;
  /** Totals that ignore `search` and `status`. */
  counts: { total?: number; subscribed?: number; unsubscribed?: number };
}

/** The caller's address book. */
export interface Contacts {
  /** One page of contacts. */
  list(query: ContactQuery): Promise<ContactPage>;
  /** All groups and channels. */
  catalog(): Promise<{ groups: Named[]; channels: Named[] }>;
  /** The contact with this id. */
  get(id: string): Promise<Contact>;
  /** The contact with this address, in any letter case. */
  getByEmail(email: string): Promise<Contact>;
  /** Creates a contact, unless one has the address in any letter case. */
  create(contact: NewContact): Promise<Contact>;
  /** Changes the given fields. */
  update(id: string, fields: ContactChanges): Promise<Contact>;
  /** Deletes a contact for good. */
  delete(id: string): Promise<void>;
}
