import type { Found, MailSet, MessageQuery } from "../../backend/finding.ts";
import type { Inbox } from "../../backend/inbox.ts";
import type { Folder, Mailboxes } from "../../backend/mailboxes.ts";
import type { Attachment, Message, Thread } from "../../backend/message.ts";
import { formatAddress } from "../../support/address.ts";
import { invalid, quote, ToolError } from "../../support/errors.ts";
import type { ImapCall } from "./context.ts";
import { prepareChange, restoreMails } from "./filing/change.ts";
import { find } from "./finding.ts";
import { folderWithRole } from "./folder_names.ts";
import { idIn, openId, parseId } from "./ids.ts";
import { awaitArrival } from "./reading/arrival.ts";
import { Downloads } from "./reading/downloads.ts";
import { loadBodies, loadMail } from "./reading/load.ts";
import { parseRun } from "./reading/order.ts";
import { coveredBy } from "./reading/scope.ts";
import type { Connection } from "./session/connection.ts";
import type { ImapFolder, Role } from "./session/folders.ts";

/** For a program that wants a whole thread with its bodies. */
const MAX_THREAD_MAILS = 200;
const STILL_LOOKING = new ToolError({
  code: "timeout",
  message: "The mail server has not answered yet.",
  fix: "Try again shortly.",
  retryable: true,
});

/** After a limit, what was found is a scrap of the answer, and the agent has to be told to wait. */
async function findUnlessLimited(query: MessageQuery, context: ImapCall): Promise<Found> {
  const found = await find(query, context);
  const limit = context.session.limitOn(context.call.signal);
  if (limit) throw limit;
  return found;
}

async function thread(id: string, includeSpam: boolean, context: ImapCall): Promise<Thread> {
  const { rows, gaps } = await findUnlessLimited(
    { threadId: id, folder: "all", includeSpam, limit: Infinity, purpose: "list" },
    context,
  );
  for (const gap of gaps) context.call.warn(gap);
  if (rows.length > MAX_THREAD_MAILS) {
    context.call.warn(`Only the latest ${MAX_THREAD_MAILS} mails of this thread are shown.`);
  }
  return { id, messages: await loadBodies(rows.slice(-MAX_THREAD_MAILS), context) };
}

async function idsIn(set: MailSet, chosenAt: number, { account, session, call, moves }: ImapCall): Promise<string[]> {
  const ids: string[][] = [];
  for (const entry of set) {
    const run = parseRun(entry);
    if (!run) ids.push([entry]);
    else if (!run.isSparse) {
      ids.push(Array.from({ length: run.last - run.first + 1 }, (_, n) => idIn(run.placeId, run.first + n)));
    } else {
      const uids = await session.read(async (connection) => {
        const { place } = await openId(connection, account, idIn(run.placeId, run.first));
        return place.exists === 0 ? [] : connection.searchBetween(run.first, run.last, { deleted: false });
      }, call.signal);
      ids.push(uids.map((uid) => idIn(run.placeId, uid)));
      // A change that was cut off has taken some away, and its repeat answers for those too.
      const moved = moves.all().filter(({ at }) => at > chosenAt).flatMap(({ mails }) => mails.map(({ id }) => id));
      ids.push(moved.filter((id) => parseId(id)?.place === run.placeId && parseId(id)!.uid <= run.last));
    }
  }
  return [...new Set(ids.flat())];
}

/** The folders with their counts. The NOOP brings those of the open one up to date. */
async function countedFolders(connection: Connection): Promise<ImapFolder[]> {
  if (connection.client.mailbox) await connection.client.noop();
  return await connection.folders("status");
}

function unreadElsewhere({ session, call }: ImapCall): ReturnType<Inbox["unreadElsewhere"]> {
  return session.read(async (connection) => {
    const folders = await countedFolders(connection);
    const unreadIn = (role: Role): number => folders.find((folder) => folder.role === role)?.status?.unseen ?? 0;
    return coveredBy({ folder: "all" }, folders, connection).map(({ folder }) => folder)
      .filter(({ kind }) => kind !== "inbox" && kind !== "sent")
      // All Mail holds the inbox's mail too.
      .map(({ path, role, status }) => ({
        folder: path,
        unread: (status?.unseen ?? 0) - (role === "all" ? unreadIn("inbox") : 0),
      }))
      .filter(({ unread }) => unread > 0);
  }, call.signal);
}

/** The account's mail, for one tool call. */
export function createInbox(context: ImapCall): Inbox {
  const downloads = new Downloads(context);
  let finding = 0;
  return {
    find: (query) => (finding++, findUnlessLimited(query, context).finally(() => finding--)),
    load: (rows) => loadBodies(rows, context),
    get: (id) => loadMail(id, context),
    thread: (id, { includeSpam }) => thread(id, includeSpam, context),
    attachment: async ({ id }: Message, file: Attachment) =>
      context.fetchedFiles.get(`${id}/${file.id}`) ?? await downloads.file(id, file.id),
    idsIn: (set, chosenAt) => idsIn(set, chosenAt, context),
    async change(ids, change, chosenAt, clear) {
      const { stakes, carryOut } = await prepareChange(ids, change, chosenAt !== undefined, context, Boolean(clear));
      if (stakes) await clear!(stakes);
      return await carryOut();
    },
    restore: (groups) => restoreMails(groups, context),
    // A wait that has given up on a slow look would be held up by it after all, since the two share the connection.
    unreadElsewhere: () => finding > 0 ? Promise.reject(STILL_LOOKING) : unreadElsewhere(context),
    details: () => Promise.resolve({}),
    awaitArrival: (filter, ms) => awaitArrival(filter, ms, context),
  };
}

function listFolders({ session, call }: ImapCall): Promise<Folder[]> {
  return session.read(async (connection) => {
    const folders = await countedFolders(connection);
    const archive = await folderWithRole(connection, "archive");
    return folders.map(({ path, role, status }) => {
      const otherRole = role === "all" || role === "archive" ? undefined : role;
      return { name: path, role: path === archive?.path ? "archive" : otherRole, unread: status?.unseen };
    });
  }, call.signal);
}

/** The account as the one mailbox that there is. */
export function createMailboxes(context: ImapCall): Mailboxes {
  const { address, name } = context.account;
  const aliases = context.account.aliases.length > 0 ? context.account.aliases.map(formatAddress) : undefined;
  return {
    list: () => Promise.resolve([{ id: address, address, displayName: name, aliases, status: "active" }]),
    create: (mailbox) =>
      Promise.reject(invalid(`${quote(mailbox.address)} cannot be created here.`, `Use the account ${address}.`)),
    folders: () => listFolders(context),
  };
}
