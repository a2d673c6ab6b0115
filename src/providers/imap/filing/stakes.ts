import type { Stakes } from "../../../backend/inbox.ts";
import { unless } from "../../../support/errors.ts";
import type { ImapCall } from "../context.ts";
import { fetchHeaders, provenAddresses } from "../headers.ts";
import { foldersOfId, openId, parseId } from "../ids.ts";
import { ownStatus, stateOf } from "../reading/outline.ts";
import type { Connection } from "../session/connection.ts";
import type { ImapFolder } from "../session/folders.ts";
import type { Plan } from "./piece.ts";

/** The senders of so many mails come within a second or two. */
const MAX_SENDERS_FETCHED = 2000;

function isBin({ kind }: ImapFolder): boolean {
  return kind === "trash" || kind === "spam";
}

function byFolder(ids: string[]): string[][] {
  return [...Map.groupBy(ids.filter(parseId), (id) => parseId(id)!.place).values()];
}

function uidsOf(ids: string[]): number[] {
  return ids.map((id) => parseId(id)!.uid);
}

/** Which of some mails of one folder are the account's own. Where mail has labels, the folder does not tell. */
async function ownStatuses(
  connection: Connection,
  folder: ImapFolder,
  ids: string[],
  { account }: ImapCall,
): Promise<("sent" | "draft" | undefined)[]> {
  const hasLabels = connection.hasLabels && await unless(openId(connection, account, ids[0]!), "not_found");
  const rows = hasLabels ? await connection.fetch(uidsOf(ids), { labels: true }) : [];
  const flags = new Map(rows.map((row) => [row.uid, stateOf(row).flags]));
  return uidsOf(ids).map((uid) => ownStatus(folder, flags.get(uid) ?? 0));
}

function sendersOf(ids: string[], { account, session, call }: ImapCall): Promise<string[]> {
  const step = Math.ceil(ids.length / MAX_SENDERS_FETCHED);
  return session.read(async (connection) => {
    const senders: string[] = [];
    for (const some of byFolder(ids.filter((_, index) => index % step === 0))) {
      if (!await unless(openId(connection, account, some[0]!), "not_found")) continue;
      for (const { mail } of await fetchHeaders(connection, uidsOf(some), ["from"])) {
        senders.push((await provenAddresses(mail, "from"))[0] ?? "unknown");
      }
    }
    return senders;
  }, call.signal);
}

/** What a plan is about to do to these mails, if it removes them or moves them to or from a shared folder. */
export async function stakesOf(
  ids: string[],
  { target, staying = [] }: Plan,
  context: ImapCall,
): Promise<Stakes | undefined> {
  if (!target) return undefined;
  const mindsAll = isBin(target) || target.isShared;
  const [moved, drafts]: [string[], string[]] = [[], []];
  await context.session.read(async (connection) => {
    moved.length = drafts.length = 0;
    for (const some of byFolder(ids)) {
      const [folder] = await foldersOfId(connection, context.account, some[0]!);
      if (!folder || folder.path === target.path || (isBin(folder) && isBin(target))) continue;
      if (!mindsAll && !folder.isShared) continue;
      for (const [index, status] of (await ownStatuses(connection, folder, some, context)).entries()) {
        if (!status || !staying.includes(status)) (status === "draft" ? drafts : moved).push(some[index]!);
      }
    }
  }, context.call.signal);
  if (moved.length + drafts.length === 0) return undefined;
  return {
    folder: target.path,
    // Mail that is taken out of someone else's folder is gone for them.
    isRemoval: isBin(target) || !target.isShared,
    isShared: Boolean(target.isShared),
    moved: moved.length,
    senders: () => sendersOf(moved, context),
    drafts,
    losesDrafts: false,
  };
}
