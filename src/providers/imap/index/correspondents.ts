import { domainToUnicode } from "node:url";
import { ToolError } from "../../../support/errors.ts";
import { domainOf } from "../../../support/hostname.ts";
import type { ImapCall } from "../context.ts";
import { isOwnAddress } from "../sending/checks.ts";
import type { Ready } from "./filling.ts";
import type { Index } from "./mod.ts";
import { addressedTo } from "./needs.ts";
import { folderOf, inFolder, selectAll } from "./tables.ts";

/** Each address takes three conditions or six, and a command line must stay short. */
const ADDRESSES_A_SEARCH = 10;

/** A header may hold an international domain in either form. */
function spellingsOf(address: string): string[] {
  const domain = domainOf(address);
  return [...new Set([address, address.slice(0, -domain.length) + domainToUnicode(domain)])];
}

function knownIn([sent]: Ready[], addresses: string[], index: Index, { account }: ImapCall): string[] {
  if (!sent) return [];
  // One pass over the folder, whatever the number of addresses.
  const rows = index.cache.read((database) =>
    selectAll<[string[], string]>(
      database,
      "DISTINCT json_array(json(authors), value)",
      `FROM mailed, json_each(recipients) WHERE mailed.${
        inFolder(folderOf(database, sent.place))
      } AND value IN (SELECT value FROM json_each(?))`,
      JSON.stringify(addresses),
    )
  );
  const known = new Set(
    rows.filter(([authors]) => authors.every((author) => isOwnAddress(author, account))).map(([, to]) => to),
  );
  return addresses.filter((address) => known.has(address));
}

/** Those of the lower-case `addresses` that the account has sent mail to, by what Sent holds. */
export async function mailedBefore(addresses: string[], deadline: number, context: ImapCall): Promise<string[]> {
  const { session, call } = context;
  const folder = await session.read((connection) => connection.folder("sent"), call.signal);
  if (!folder) return [];
  const index = await context.index();
  const { ready } = await index.prepare([{ folder }], {
    call,
    deadline,
    isSettled: (ready) => knownIn(ready, addresses, index, context).length === addresses.length,
    async likely(connection, _source, uids): Promise<number[]> {
      const hits = new Set<number>();
      for (let start = 0; start < addresses.length; start += ADDRESSES_A_SEARCH) {
        const or = addresses.slice(start, start + ADDRESSES_A_SEARCH).flatMap(spellingsOf).flatMap(addressedTo);
        for (const uid of await connection.searchAmong(uids, { or })) hits.add(uid);
      }
      return uids.filter((uid) => hits.has(uid));
    },
  });
  const known = knownIn(ready, addresses, index, context);
  if (known.length === addresses.length || ready[0]!.uids.length === 0) return known;
  throw new ToolError({
    code: "timeout",
    message: "Not all of Sent has been read yet.",
    fix: "Try again shortly.",
    retryable: true,
  });
}
