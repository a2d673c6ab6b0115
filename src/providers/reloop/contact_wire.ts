import type { Contact, Named } from "../../backend/contacts.ts";
import { entity, isWire, nonEmpty, objects, text, type Wire } from "./wire.ts";

/** A group or channel, or nothing when it has no id. */
export function readNamed(item: Wire): Named[] {
  const id = text(item.id);
  return id ? [{ id, name: text(item.name) }] : [];
}

function readProperties(value: unknown): Contact["properties"] {
  const entries = Object.entries(isWire(value) ? value : {})
    .filter((entry): entry is [string, string | number] => ["string", "number"].includes(typeof entry[1]));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** A contact. Empty lists are left out, since most routes send them empty whatever the truth. */
export function readContact(body: unknown): Contact {
  const wire = entity(body, "a contact", "email");
  const channels = objects(wire.channels)
    .flatMap((item) => readNamed(item).map((channel) => ({ ...channel, subscription: text(item.subscription) })));
  return {
    id: wire.id,
    email: wire.email,
    firstName: text(wire.firstName),
    lastName: text(wire.lastName),
    status: text(wire.status),
    properties: readProperties(wire.properties),
    groups: nonEmpty(objects(wire.groups).flatMap(readNamed)),
    channels: nonEmpty(channels),
    suppressionReason: text(wire.suppressionReason),
    suppressedAt: text(wire.suppressedAt),
    createdAt: text(wire.createdAt),
    updatedAt: text(wire.updatedAt),
  };
}
