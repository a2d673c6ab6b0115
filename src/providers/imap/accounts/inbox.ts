// Several accounts' mail as one inbox.
import { setTimeout as sleep } from "node:timers/promises";
import type { Found, MailSet, MessageQuery } from "../../../backend/finding.ts";
import type { Inbox } from "../../../backend/inbox.ts";
import type { Folder, Mailboxes } from "../../../backend/mailboxes.ts";
import type { Message } from "../../../backend/message.ts";
import type { Call } from "../../../backend/provider.ts";
import { attempt, ToolError } from "../../../support/errors.ts";
import { idIn } from "../ids.ts";
import { parseRun } from "../reading/order.ts";
import { isThreadOf, threadIdIn } from "../reading/thread_ids.ts";
import { changeInAll, restoreInAll } from "./filing.ts";
import { findInAll } from "./finding.ts";
import { leftOut, type Member, on } from "./member.ts";
import type { Owners } from "./owners.ts";
import { answerIn, STEP_MS } from "./reach.ts";

/** How soon to look again when no account can be watched. */
const UNWATCHED_MS = 1000;

/** All accounts' mail, for one tool call. */
export function joinInboxes(members: Member[], owners: Owners, call: Call): Inbox {
  /** Those that this call's last list had to do without, and that it does not wait for again. */
  const missing = new Set<Member>();
  const withAddress = (address?: string): Member | undefined =>
    members.find(({ account }) => account.address === address);
  const present = (mailboxId?: string): Member[] =>
    members.filter((member) => mailboxId === undefined ? !missing.has(member) : member === withAddress(mailboxId));
  // One without a tag is from the time when there was one account. That account refuses any other that it does not have.
  const withThread = (id: string): Member => members.find(({ account }) => isThreadOf(account, id)) ?? members[0]!;
  const onlyOne = ({ threadId, mailboxId }: Pick<MessageQuery, "threadId" | "mailboxId">): Member | undefined =>
    threadId === undefined ? withAddress(mailboxId) : withThread(threadId);

  function named(message: Message): Message {
    const member = withAddress(message.mailboxId)!;
    const { account } = member;
    owners.note(message.id, member);
    return {
      ...message,
      mailbox: account.address,
      threadId: message.threadId && threadIdIn(account, message.threadId),
    };
  }

  async function find(query: MessageQuery): Promise<Found> {
    const member = onlyOne(query);
    const found = member ? await on(member, member.inbox.find(query)) : await findInAll(members, query, missing);
    return { ...found, rows: found.rows.map(named) };
  }

  async function load(rows: Message[]): Promise<Message[]> {
    const groups = Map.groupBy(rows, ({ mailboxId }) => withAddress(mailboxId)!);
    const loaded = await Promise.all(
      [...groups].map(([member, some]) =>
        attempt(on(member, groups.size > 1 ? answerIn(STEP_MS, member.inbox.load(some)) : member.inbox.load(some)))
      ),
    );
    const errors = loaded.filter((result) => result instanceof ToolError);
    if (errors.length > 0 && errors.length === loaded.length) throw errors[0];
    for (const error of errors) {
      call.warn(leftOut(error, "Its mail is counted but not shown: ask for this page again."));
    }
    const byId = new Map(loaded.flatMap((some) => some instanceof ToolError ? [] : some).map((one) => [one.id, one]));
    return rows.flatMap(({ id }) => byId.has(id) ? named(byId.get(id)!) : []);
  }

  /** Only a whole folder takes a look at its server. Any account can spell out the other entries. */
  async function idsOf(entry: string, chosenAt: number): Promise<string[]> {
    const run = parseRun(entry);
    if (!run?.isSparse) return await members[0]!.inbox.idsIn([entry], chosenAt);
    const member = await owners.of(idIn(run.placeId, run.first));
    return await on(member, member.reach.check().then(() => answerIn(STEP_MS, member.inbox.idsIn([entry], chosenAt))));
  }

  async function idsIn(set: MailSet, chosenAt: number): Promise<string[]> {
    const each = await Promise.all(set.map((entry) => attempt(idsOf(entry, chosenAt))));
    const errors = each.filter((ids) => ids instanceof ToolError);
    if (errors.length > 0 && errors.length === each.length) throw errors[0];
    for (const error of errors) call.warn(leftOut(error, "Give the same selection again for its mail."));
    return [...new Set(each.flatMap((ids) => ids instanceof ToolError ? [] : ids))];
  }

  return {
    find,
    load,
    async get(id) {
      const member = await owners.of(id);
      return named(await on(member, member.inbox.get(id)));
    },
    async thread(id, options) {
      const member = withThread(id);
      return { id, messages: (await on(member, member.inbox.thread(id, options))).messages.map(named) };
    },
    async attachment(message, file) {
      const member = await owners.of(message.id);
      return await on(member, member.inbox.attachment(message, file));
    },
    idsIn,
    change: (ids, change, chosenAt, clear) => changeInAll(owners, ids, change, chosenAt !== undefined, clear),
    restore: (groups, changedAt) => restoreInAll(owners, groups, changedAt),
    async unreadElsewhere(mailboxId) {
      const each = present(mailboxId).map(async ({ inbox, account }) =>
        (await answerIn(STEP_MS, inbox.unreadElsewhere())).map((folder) => ({ ...folder, mailbox: account.address }))
      );
      return (await Promise.all(each)).flat();
    },
    details: () => Promise.resolve({}),
    async awaitArrival(filter, ms) {
      const only = onlyOne(filter);
      await Promise.any((only ? [only] : present()).map(({ inbox }) => inbox.awaitArrival!(filter, ms)))
        .catch(() => sleep(Math.min(ms, UNWATCHED_MS)));
    },
  };
}

/** The accounts as mailboxes. The folders of one that is down are left out, with a warning. */
export function joinMailboxes(members: Member[], call: Call): Mailboxes {
  async function foldersOf(member: Member): Promise<Folder[]> {
    const folders = await attempt(
      on(member, member.reach.check().then(() => answerIn(STEP_MS, member.mailboxes.folders!()))),
    );
    if (!(folders instanceof ToolError)) return folders.map((one) => ({ mailbox: member.account.address, ...one }));
    call.warn(leftOut(folders));
    return [];
  }
  return {
    list: async () => (await Promise.all(members.map(({ mailboxes }) => mailboxes.list()))).flat(),
    create: members[0]!.mailboxes.create,
    folders: async () => (await Promise.all(members.map(foldersOf))).flat(),
  };
}
