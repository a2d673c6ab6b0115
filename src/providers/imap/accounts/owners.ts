// Finds the account that an id belongs to. An id holds a hash of its account and folder, so only one can claim it.
import { attempt, type ToolError } from "../../../support/errors.ts";
import { foldersOfId, isInInbox, noSuchMail, parseId } from "../ids.ts";
import { type Member, on } from "./member.ts";

/** Far more folders than anyone has, since only those that exist are kept. */
const MAX_KNOWN = 20_000;

async function holds(member: Member, id: string): Promise<boolean> {
  const { account, context: { session, call } } = member;
  return (await session.read((connection) => foldersOfId(connection, account, id), call.signal)).length > 0;
}

/** The first to claim the id, without waiting for the others. With none, one that could not be asked may have it. */
async function askAll(members: Member[], id: string): Promise<Member> {
  try {
    return await Promise.any(members.map(async (member) => {
      if (await on(member, member.reach.check().then(() => holds(member, id)))) return member;
      throw undefined;
    }));
  } catch (error) {
    throw (error as AggregateError).errors.find(Boolean) ?? noSuchMail(id);
  }
}

export class Owners {
  /** `known` has the address of each folder's account, by the start of its ids, and lasts as long as the process. */
  constructor(private readonly members: Member[], private readonly known: Map<string, string>) {}

  /** Takes note of an id that an account has given out. */
  note(id: string, { account }: Member): void {
    if (this.known.size < MAX_KNOWN) this.known.set(parseId(id)!.place, account.address);
  }

  async of(id: string): Promise<Member> {
    const place = parseId(id)?.place;
    if (!place) throw noSuchMail(id);
    const address = this.known.get(place);
    const owner = this.members.find(({ account }) => account.address === address || isInInbox(account, id)) ??
      await askAll(this.members, id);
    this.note(id, owner);
    return owner;
  }

  /** Some ids by their account, or by the reason why that could not be found. */
  async group(ids: string[]): Promise<Map<Member | ToolError, string[]>> {
    const groups = new Map<Member | ToolError, string[]>();
    await Promise.all([...Map.groupBy(ids, (id) => parseId(id)?.place ?? id).values()].map(async (some) => {
      const owner = await attempt(this.of(some[0]!));
      groups.set(owner, (groups.get(owner) ?? []).concat(some));
    }));
    return groups;
  }
}
