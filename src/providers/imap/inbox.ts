import type { MailSet } from "../../backend/finding.ts";
import type { Inbox } from "../../backend/inbox.ts";
import type { Folder, Mailboxes } from "../../backend/mailboxes.ts";
import type { Attachment, Message, Thread } from "../../backend/message.ts";
import { invalid, quote } from "../../support/errors.ts";
import type { ImapCall } from "./context.ts";
import { changeMails, restoreMails } from "./filing/change.ts";
import { find } from "./finding.ts";
import { folderWithRole } from "./folder_names.ts";
import { idIn, noSuchMail, openId, parseId } from "./ids.ts";
import { awaitArrival } from "./reading/arrival.ts";
import { charsetOf, decodeFile } from "./reading/decode.ts";
import { loadBodies, messageOf } from "./reading/load.ts";
import { parseRun } from "./reading/order.ts";
import { fetchOutlines } from "./reading/outline.ts";
import { layoutOf, sectionOf } from "./reading/parts.ts";
import { coveredBy } from "./reading/scope.ts";
import { fetchTexts, TEXT_BYTES } from "./reading/texts.ts";
import { type Connection, MAX_PART_BYTES } from "./session/connection.ts";
import type { ImapFolder, Role } from "./session/folders.ts";

/** For a program that wants a whole thread with its bodies. */
const MAX_THREAD_MAILS = 200;

async function get(id: string, context: ImapCall): Promise<Message> {
  const [mail] = await context.session.read(async (connection) => {
    const { uid, ...source } = await openId(connection, context.account, id);
    return fetchTexts(connection, source, await fetchOutlines(connection, [uid]), TEXT_BYTES.whole);
  }, context.call.signal);
  if (!mail) throw noSuchMail(id);
  return messageOf(mail, context);
}

async function download(
  id: string,
  section: string,
  { account, session, call }: ImapCall,
): ReturnType<Inbox["attachment"]> {
  const { node, content } = await session.read(async (connection) => {
    const { uid } = await openId(connection, account, id);
    const [outline] = await connection.fetch([uid], { bodyStructure: true });
    const node = layoutOf(outline?.bodyStructure).files.find((file) => sectionOf(file) === section);
    if (!node) throw noSuchMail(id);
    if ((node.size ?? 0) > MAX_PART_BYTES) {
      const message = `This attachment takes more than ${MAX_PART_BYTES / 1024 / 1024} MB, and is not fetched.`;
      throw invalid(message, "Tell the user, who can open it in their mail program.");
    }
    const [row] = await connection.fetch([uid], { bodyParts: [section] });
    const content = row?.bodyParts?.get(section);
    if (!content) throw noSuchMail(id);
    return { node, content };
  }, call.signal);
  return { bytes: await decodeFile(node, content), charset: charsetOf(node) };
}

async function thread(id: string, includeSpam: boolean, context: ImapCall): Promise<Thread> {
  const { rows, gaps } = await find(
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
  return {
    find: (query) => find(query, context),
    load: (rows) => loadBodies(rows, context),
    get: (id) => get(id, context),
    thread: (id, { includeSpam }) => thread(id, includeSpam, context),
    attachment: async ({ id }: Message, file: Attachment) =>
      context.fetchedFiles.get(`${id}/${file.id}`) ?? await download(id, file.id, context),
    idsIn: (set, chosenAt) => idsIn(set, chosenAt, context),
    change: (ids, change, chosenAt, clear) => changeMails(ids, change, chosenAt !== undefined, context, clear),
    restore: (groups) => restoreMails(groups, context),
    unreadElsewhere: () => unreadElsewhere(context),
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
  return {
    list: () => Promise.resolve([{ id: address, address, displayName: name, status: "active" }]),
    create: (mailbox) =>
      Promise.reject(invalid(`${quote(mailbox.address)} cannot be created here.`, `Use the account ${address}.`)),
    folders: () => listFolders(context),
  };
}
