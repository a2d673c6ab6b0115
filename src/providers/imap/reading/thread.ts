import type { Message, Thread } from "../../../backend/inbox.ts";
import { quote, ToolError } from "../../../support/errors.ts";
import type { ImapCall } from "../context.ts";
import type { ImapFolder, Role } from "../session/folders.ts";
import { linksOf, parseHeaders } from "../headers.ts";
import { fetchMails, messageOf, TEXT_BYTES } from "./load.ts";
import { parseThreadId } from "./thread_ids.ts";
import { findThread, type Member, membersOf } from "./thread_search.ts";

const USUAL_ROLES: Role[] = ["inbox", "sent", "archive", "drafts"];
/** The most folders in which a forgotten thread is looked for. */
const MAX_FOLDERS = 40;
const MAX_MAILS_PER_FOLDER = 200;

function withRoles(folders: ImapFolder[], roles: Role[]): ImapFolder[] {
  return roles.flatMap((role) => folders.filter((folder) => folder.role === role));
}

/** The folders of a thread: the usual ones, and any that it was seen in. */
function spanOf(folders: ImapFolder[], includeSpam: boolean, seenIn?: Set<string>): ImapFolder[] {
  const usual = withRoles(folders, includeSpam ? [...USUAL_ROLES, "spam"] : USUAL_ROLES);
  return [...new Set([...usual, ...folders.filter(({ path }) => seenIn?.has(path))])];
}

async function byHeaders(
  id: string,
  piece: string,
  allFolders: ImapFolder[],
  includeSpam: boolean,
  context: ImapCall,
): Promise<Member[]> {
  // A server's view of all mail, where it has one, would show each mail a second time.
  const folders = allFolders.filter(({ role }) => role !== "all");
  const seen = context.seenThreads.get(id);
  const members = seen ? await membersOf(seen.root, spanOf(folders, includeSpam, seen.paths), context) : [];
  if (members.length > 0) return members;
  const everywhere = [...new Set([...spanOf(folders, true), ...folders])];
  const found = await findThread(id, piece, everywhere.slice(0, MAX_FOLDERS), context);
  return found ? membersOf(found.root, spanOf(folders, includeSpam, found.paths), context) : [];
}

/** Gmail's All Mail holds everything but spam and trash. A user can hide it from IMAP. */
async function byNumber(
  threadId: string,
  folders: ImapFolder[],
  includeSpam: boolean,
  { session, call }: ImapCall,
): Promise<Member[]> {
  const hasAllMail = folders.some(({ role }) => role === "all");
  const members: Member[] = [];
  for (const folder of withRoles(folders, [...hasAllMail ? ["all" as const] : USUAL_ROLES, "spam", "trash"])) {
    const isAside = folder.role === "trash" || (folder.role === "spam" && !includeSpam);
    if (isAside && members.length > 0) continue;
    const found = await session.read(async (connection) => {
      if (!connection.hasLabels) return [];
      const source = { folder, place: await connection.open(folder.path) };
      return (await connection.search({ threadId })).map((uid) => ({ source, uid }));
    }, call.signal);
    members.push(...found);
  }
  return members;
}

/** The mails in the order of their arrival. Servers keep whole seconds, so within one a reply follows its parent. */
async function inReadingOrder(members: Member[], context: ImapCall): Promise<Message[]> {
  const mails = [];
  for (const inFolder of Map.groupBy(members, ({ source }) => source.place.path).values()) {
    const { source } = inFolder[0]!;
    const uids = inFolder.map(({ uid }) => uid).sort((one, other) => one - other);
    if (uids.length > MAX_MAILS_PER_FOLDER) {
      context.call.warn(`Only the latest ${MAX_MAILS_PER_FOLDER} mails of this thread in each folder are shown.`);
    }
    const fetched = await context.session.read(async (connection) => {
      await connection.resume(source.place);
      return fetchMails(connection, source, uids.slice(-MAX_MAILS_PER_FOLDER), TEXT_BYTES.listed);
    }, context.call.signal);
    for (const mail of fetched) {
      mails.push({ message: await messageOf(mail, context), ...linksOf(await parseHeaders(mail.row.headers)) });
    }
  }
  const parents = new Map(mails.map(({ own, parent }) => [own, parent]));
  return mails.map(({ message, parent }) => ({
    message,
    time: Date.parse(message.at ?? ""),
    depth: depthOf(parent, parents),
  }))
    .sort((one, other) => one.time - other.time || one.depth - other.depth).map(({ message }) => message);
}

function depthOf(parent: string | undefined, parents: Map<string | undefined, string | undefined>): number {
  let depth = 0;
  // Forged headers can make a ring, which the count ends.
  for (let id = parent; id !== undefined && depth < parents.size; id = parents.get(id)) depth++;
  return depth;
}

/** A thread across the inbox, Sent, Drafts and the archive. */
export async function readThread(id: string, includeSpam: boolean, context: ImapCall): Promise<Thread> {
  const { piece, number } = parseThreadId(id);
  const folders = await context.session.read((connection) => connection.folders(), context.call.signal);
  let members: Member[] = [];
  if (piece !== undefined) members = await byHeaders(id, piece, folders, includeSpam, context);
  if (number !== undefined) members = await byNumber(number, folders, includeSpam, context);
  if (members.length === 0) {
    const fix = "Use the threadId that read_mailbox or read_message gives for one of its mails.";
    throw new ToolError({ code: "not_found", message: `There is no thread ${quote(id)}.`, fix });
  }
  const shown = members.filter(({ source }) => includeSpam || source.folder.role !== "spam");
  const messages = await inReadingOrder(shown, context);
  return { id, messages: messages.map((message) => ({ ...message, threadId: id })) };
}
