// Ties the index's mails into conversations, by whole Message-IDs and never by subject. Nothing of it is stored, so an
// answer depends only on the mail that is there now.
import type { DatabaseSync } from "node:sqlite";
import type { Account } from "../../../config/account.ts";
import { FLAG, type Source } from "../reading/outline.ts";
import { isOwnAddress } from "../sending/checks.ts";
import { addresseesOf, type Indexed, indexedIn } from "./rows.ts";
import { folderOf, selectAll, TRAIT, UIDS } from "./tables.ts";

/** Two copies of a mail with no Date arrive within this time. Some programs give every mail the same Message-ID. */
const COPY_MS = 3600_000;
const IS_REPLY = "(parent NOT NULL OR coalesce(root, own) != own)";

/** Tells whether any of a conversation's `words` follows a mail. */
function followedIn(words: Indexed[]): (mail: Indexed) => boolean {
  const newestFirst = words.toSorted((one, other) => other.at - one.at);
  const parents = new Set(words.filter(({ own, parent }) => parent !== own).map(({ parent }) => parent));
  // Where a Message-ID was used again, a reply may be to its first mail.
  const firstWritten = new Map(newestFirst.map(({ own, written }) => [own, written]));
  // After an import, arrival says little. A mail that has a reply is not the last, whatever its time.
  const hasReply = ({ own, written }: Indexed): boolean =>
    parents.has(own) && (firstWritten.get(own) ?? written) === written;
  const ends = newestFirst.filter((mail) => !hasReply(mail));
  return (mail) => hasReply(mail) || (ends.find(({ own }) => own !== mail.own)?.at ?? 0) > mail.at;
}

/** The conversations in some folders. A mail that is tied to no other is in none. */
export class Conversations {
  readonly #leaders = new Map<number, number>();
  readonly #members: Map<number, Indexed[]>;

  /** `link` is a thread's, whose mail is wanted even if it stands alone. */
  constructor(
    private readonly database: DatabaseSync,
    sources: Source[],
    private readonly account: Account,
    link?: number,
  ) {
    const isLive = `flags & ${FLAG.deleted} = 0`;
    const replies = sources.flatMap((source) => indexedIn(database, source, account, `${isLive} AND ${IS_REPLY}`));
    for (const { own, parent, root } of replies) for (const other of [own, parent]) this.#join(root!, other);
    const named = JSON.stringify([...this.#leaders.keys(), ...link === undefined ? [] : [link]]);
    const firsts = this.#keysOfFirsts(sources, named);
    const openers = sources.flatMap((source, index) =>
      firsts[index]!.length === 0 ? [] : indexedIn(
        database,
        source,
        account,
        `${isLive} AND key IN (SELECT value FROM json_each(?))`,
        JSON.stringify(firsts[index]),
      )
    );
    this.#members = Map.groupBy([...openers, ...replies], ({ root }) => this.#leaderOf(root!));
  }

  /** The mails of the conversation that has this link, in reading order. */
  thread(link: number): Indexed[] {
    const members = this.#members.get(this.#leaderOf(link)) ?? [];
    const parents = new Map(members.map(({ own, parent }) => [own, parent]));
    const depthOf = ({ parent }: Indexed): number => {
      let depth = 0;
      // Forged headers can make a ring, which the count ends.
      for (let link = parent; link !== null && depth < parents.size; link = parents.get(link) ?? null) depth++;
      return depth;
    };
    // Servers keep whole seconds, so within one a reply follows its parent.
    return members.toSorted((one, other) => one.at - other.at || depthOf(one) - depthOf(other) || one.uid - other.uid);
  }

  /** Those of `mails` that are the last of their conversation. */
  lastAmong(mails: Indexed[]): Indexed[] {
    const byConversation = Map.groupBy(
      mails,
      ({ root }) => root === null ? undefined : this.#members.get(this.#leaderOf(root)),
    );
    const followed = new Set<Indexed>();
    for (const [members, candidates] of byConversation) {
      if (!members) continue;
      const words = this.#realWordsAmong(members);
      // Passing a mail on to someone else does not answer it.
      const toTheSame = words.filter(({ traits, author }) =>
        !(traits & TRAIT.aside && isOwnAddress(author, this.account))
      );
      const [inAside, inMain] = [followedIn(words), followedIn(toTheSame)];
      for (const mail of candidates) if ((mail.traits & TRAIT.aside ? inAside : inMain)(mail)) followed.add(mail);
    }
    return mails.filter((mail) => !followed.has(mail));
  }

  /** A draft or an automatic mail answers nothing. Nor does an outsider's spam, which any header can add. */
  #realWordsAmong(members: Indexed[]): Indexed[] {
    const words = members.filter(({ status, flags, traits }) =>
      status !== "draft" && !(flags & FLAG.draft) && !(traits & TRAIT.automatic)
    );
    const honest = words.filter(({ source }) => source.folder.kind !== "spam");
    if (honest.length === words.length) return words;
    const people = new Set([
      ...honest.map(({ author }) => author),
      ...[...addresseesOf(this.database, honest).values()].flat(),
    ]);
    return words.filter(({ author }) => people.has(author));
  }

  /** For each folder, the keys of the mails that answer none and whose own link is among `named`. */
  #keysOfFirsts(sources: Source[], named: string): number[][] {
    const keys = selectAll<number>(
      this.database,
      "key",
      `FROM mails WHERE NOT ${IS_REPLY} AND own IN (SELECT value FROM json_each(?))`,
      named,
    );
    const byFolder = Map.groupBy(keys, (key) => Math.floor(key / UIDS));
    return sources.map(({ place }) => byFolder.get(folderOf(this.database, place).id) ?? []);
  }

  #leaderOf(link: number): number {
    let leader = link;
    while ((this.#leaders.get(leader) ?? leader) !== leader) leader = this.#leaders.get(leader)!;
    // Pointing the whole path at its end keeps a long chain of replies from being walked again.
    for (let step = link, next; step !== leader; step = next) {
      next = this.#leaders.get(step)!;
      this.#leaders.set(step, leader);
    }
    return leader;
  }

  #join(one: number, other: number | null): void {
    const leader = this.#leaderOf(one);
    this.#leaders.set(leader, leader);
    if (other !== null) this.#leaders.set(this.#leaderOf(other), leader);
  }
}

/** The mails that are a second copy, in another folder, of one before them in the list. */
export function copiesAmong(mails: Indexed[]): Set<Indexed> {
  const firsts = new Map<number, Indexed>();
  const copies = new Set<Indexed>();
  for (const mail of mails) {
    const first = firsts.get(mail.own);
    const isSame = first?.author === mail.author && first.written === mail.written &&
      (mail.written > 0 || Math.abs(first.at - mail.at) < COPY_MS);
    if (isSame && first.placeId !== mail.placeId) copies.add(mail);
    else firsts.set(mail.own, mail);
  }
  return copies;
}
