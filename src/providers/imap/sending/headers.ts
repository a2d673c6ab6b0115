import PostalMime from "postal-mime";
import { parseAddresses } from "../../../support/address.ts";
import { unless } from "../../../support/errors.ts";
import type { Connection } from "../session/connection.ts";

/** Some of the headers of a mail in the open folder. */
export interface Headed {
  uid: number;
  flags: ReadonlySet<string>;
  /** The values of a header, by its lower-case name, from the top down. */
  values(name: string): string[];
}

/** The named headers of those of `uids` that the open folder still holds. */
export async function fetchHeaders(connection: Connection, uids: number[], names: string[]): Promise<Headed[]> {
  const rows = await connection.fetch(uids, { flags: true, headers: names });
  return await Promise.all(rows.map(async ({ uid, flags = new Set<string>(), headers: raw = "" }) => {
    const { headers } = await PostalMime.parse(raw);
    return { uid, flags, values: (name) => headers.filter(({ key }) => key === name).map(({ value }) => value) };
  }));
}

/** The lower-case addresses in the named headers. One that cannot be read whole gives none: a guess proves nothing. */
export async function addressesIn(mail: Headed, ...names: string[]): Promise<string[]> {
  const lists = await Promise.all(
    names.flatMap(mail.values).map((value) => unless(parseAddresses(value, "A header"), "validation_error")),
  );
  return lists.flatMap((list = []) => list.map(({ address }) => address.toLowerCase()));
}
