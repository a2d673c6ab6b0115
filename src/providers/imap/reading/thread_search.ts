import type { SearchObject } from "imapflow";
import type { ImapCall, SeenThread } from "../context.ts";
import type { Connection } from "../session/connection.ts";
import { CommandRefused } from "../session/failures.ts";
import type { ImapFolder } from "../session/folders.ts";
import { LINK_HEADERS, type Links, linksOf, parseHeaders } from "../headers.ts";
import type { Source } from "./load.ts";
import { threadIdOf } from "./thread_ids.ts";

/** How many of a folder's latest mails are compared here, where the server's search cannot be relied on. */
const RECENT_MAILS = 1000;
/** Bounds the search that a long chain of replies without References can cause. */
const MAX_ROUNDS = 12;
/** Each id takes three conditions, and a command line must stay short. */
const IDS_PER_SEARCH = 10;
const MAX_IDS = 300;

/** A mail of a thread. */
export interface Member {
  source: Source;
  uid: number;
}

type Linked = Member & { links: Links };

function mentioning(texts: string[]): SearchObject {
  return { deleted: false, or: texts.flatMap((text) => LINK_HEADERS.map((name) => ({ header: { [name]: text } }))) };
}

async function recentUids(connection: Connection): Promise<number[]> {
  const { exists = 0 } = connection.client.mailbox || {};
  return exists === 0
    ? []
    : await connection.search({ seq: `${Math.max(1, exists - RECENT_MAILS + 1)}:*`, deleted: false });
}

/** The mails of the open folder whose links may hold one of the texts. A server matches any part of a header. */
async function candidates(connection: Connection, texts: string[], { call }: ImapCall): Promise<number[]> {
  const uids = new Set<number>();
  try {
    for (let start = 0; start < texts.length; start += IDS_PER_SEARCH) {
      for (const uid of await connection.search(mentioning(texts.slice(start, start + IDS_PER_SEARCH)))) uids.add(uid);
    }
    return [...uids].sort((one, other) => one - other).slice(-RECENT_MAILS);
  } catch (error) {
    if (!(error instanceof CommandRefused)) throw error;
    call.warn(
      `The mail server refused to search for the thread, so only the latest ${RECENT_MAILS} mails of each folder were compared.`,
    );
    return recentUids(connection);
  }
}

/** The links of the mails in a folder that `choose` picks. */
function linkedIn(
  folder: ImapFolder,
  choose: (connection: Connection) => Promise<number[]>,
  context: ImapCall,
): Promise<Linked[]> {
  return context.session.read(async (connection) => {
    const place = await connection.open(folder.path);
    const rows = place.exists === 0 ? [] : await connection.fetch(await choose(connection), { headers: LINK_HEADERS });
    const source = { folder, place };
    return Promise.all(
      rows.map(async ({ uid, headers }) => ({ source, uid, links: linksOf(await parseHeaders(headers)) })),
    );
  }, context.call.signal);
}

/** Finds a thread that this process has not seen, by the piece of a Message-ID in its id, or else among recent mail. */
export async function findThread(
  id: string,
  piece: string,
  folders: ImapFolder[],
  context: ImapCall,
): Promise<SeenThread | undefined> {
  const byPiece = (connection: Connection): Promise<number[]> => candidates(connection, piece ? [piece] : [], context);
  // A server with a full-text index finds only whole words.
  for (const choose of [byPiece, recentUids]) {
    for (const folder of folders) {
      const linked = await linkedIn(folder, choose, context);
      const root = linked.map(({ links }) => links.root).find((root) => root && threadIdOf(root) === id);
      if (root) return { root, paths: new Set([folder.path]) };
    }
  }
  return undefined;
}

/** The mails that are tied to a Message-ID, directly or through each other. Whole ids are compared, never subjects. */
export async function membersOf(root: string, folders: ImapFolder[], context: ImapCall): Promise<Member[]> {
  const known = new Set([root]);
  const members = new Map<string, Member>();
  let unasked = [root];
  for (let round = 0; unasked.length > 0; round++) {
    if (round === MAX_ROUNDS || known.size > MAX_IDS) {
      context.call.warn("This thread is too long to follow to its ends, so some of its mail may be missing.");
      break;
    }
    const asked = unasked;
    unasked = [];
    for (const folder of folders) {
      for (const mail of await linkedIn(folder, (connection) => candidates(connection, asked, context), context)) {
        const ids = [mail.links.own, mail.links.parent, mail.links.root].filter((id) => id !== undefined);
        if (!ids.some((id) => known.has(id))) continue;
        members.set(`${mail.uid} ${folder.path}`, mail);
        unasked.push(...new Set(ids).difference(known));
        for (const id of ids) known.add(id);
      }
    }
  }
  return [...members.values()];
}
