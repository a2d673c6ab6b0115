import type { Attachment, Folder, Inbox, Mailboxes, Message } from "../../backend/inbox.ts";
import { invalid, quote } from "../../support/errors.ts";
import type { ImapCall } from "./context.ts";
import { changeMails } from "./filing/change.ts";
import { folderWithRole } from "./folder_names.ts";
import { noSuchMail, openId } from "./ids.ts";
import { awaitArrival } from "./reading/arrival.ts";
import { charsetOf, decodeFile } from "./reading/decode.ts";
import { fetchMails, messageOf, TEXT_BYTES } from "./reading/load.ts";
import { layoutOf, sectionOf } from "./reading/parts.ts";
import { scan } from "./reading/scan.ts";
import { describeScope } from "./reading/scope.ts";
import { readThread } from "./reading/thread.ts";
import { MAX_PART_BYTES } from "./session/connection.ts";

async function get(id: string, context: ImapCall): Promise<Message> {
  const [mail] = await context.session.read(async (connection) => {
    const { uid, ...source } = await openId(connection, context.account, id);
    return fetchMails(connection, source, [uid], TEXT_BYTES.whole);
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

/** The account's mail, for one tool call. */
export function createInbox(context: ImapCall): Inbox {
  return {
    scan: (query) => scan(query, context),
    get: (id) => get(id, context),
    thread: (id, { includeSpam }) => readThread(id, includeSpam, context),
    attachment: async ({ id }: Message, file: Attachment) =>
      context.fetchedFiles.get(`${id}/${file.id}`) ?? await download(id, file.id, context),
    change: (ids, change) => changeMails(ids, change, context),
    describeScope,
    details: () => Promise.resolve({}),
    awaitArrival: (query, ms) => awaitArrival(query, ms, context),
  };
}

function listFolders({ session, call }: ImapCall): Promise<Folder[]> {
  return session.read(async (connection) => {
    const folders = await connection.folders("unread");
    const archive = await folderWithRole(connection, "archive");
    return folders.map(({ path, role, unread }) => {
      const otherRole = role === "all" || role === "archive" ? undefined : role;
      return { name: path, role: path === archive?.path ? "archive" : otherRole, unread };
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
