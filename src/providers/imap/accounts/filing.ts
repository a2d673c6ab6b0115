// Changes mail in several accounts as one change: one question, one count of removals, and one undo.
import type { Before, Changed, Clear, MessageChange, Stakes } from "../../../backend/inbox.ts";
import { attempt, hasCode, ToolError } from "../../../support/errors.ts";
import { prepareChange, type Prepared } from "../filing/change.ts";
import { noSuchMail } from "../ids.ts";
import { detailsAbout, type Member, on } from "./member.ts";
import type { Owners } from "./owners.ts";

function failed(ids: string[], error: ToolError): Changed[] {
  return ids.map((id) => ({
    id,
    outcome: "failed",
    error: (hasCode(error, "not_found") ? noSuchMail(id) : error).details,
  }));
}

/** An account's rows. One account's failure must not hide what the others did, or lose their undo. */
async function rowsOf(member: Member, ids: string[], work: Promise<Changed[]>): Promise<Changed[]> {
  const rows = await attempt(on(member, work));
  if (rows instanceof ToolError) return failed(ids, rows);
  return rows.map((row) => row.error ? { ...row, error: detailsAbout(member.account, row.error) } : row);
}

function inOrder(ids: string[], rows: Changed[][]): Changed[] {
  const byId = new Map(rows.flat().map((row) => [row.id, row]));
  return ids.map((id) => byId.get(id)!);
}

function together(all: Stakes[]): Stakes {
  return {
    folder: (all.find(({ isShared }) => isShared) ?? all[0]!).folder,
    isRemoval: all.some(({ isRemoval }) => isRemoval),
    isShared: all.some(({ isShared }) => isShared),
    moved: all.reduce((sum, { moved }) => sum + moved, 0),
    senders: async () => (await Promise.all(all.map(({ senders }) => senders()))).flat(),
    drafts: all.flatMap(({ drafts }) => drafts),
    losesDrafts: false,
  };
}

/** A folder that will not do in one account stops the change in all. An account that is down fails only its own mails. */
export async function changeInAll(
  owners: Owners,
  ids: string[],
  change: MessageChange,
  isSelection: boolean,
  clear?: Clear,
): Promise<Changed[]> {
  const groups = [...await owners.group(ids)];
  const prepared = await Promise.all(groups.map(async ([owner, some]): Promise<Prepared | ToolError> => {
    if (owner instanceof ToolError) return owner;
    const reached = groups.length > 1 ? owner.reach.check() : Promise.resolve();
    const plan = await attempt(
      on(owner, reached.then(() => prepareChange(some, change, isSelection, owner.context, Boolean(clear)))),
    );
    if (plan instanceof ToolError && (groups.length === 1 || hasCode(plan, "not_found", "validation_error"))) {
      throw plan;
    }
    return plan;
  }));
  const stakes = prepared.flatMap((plan) => plan instanceof ToolError ? [] : plan.stakes ?? []);
  if (stakes.length > 0) await clear!(together(stakes));
  const rows = groups.map(([owner, some], n) => {
    const plan = prepared[n]!;
    return plan instanceof ToolError ? failed(some, plan) : rowsOf(owner as Member, some, plan.carryOut());
  });
  return inOrder(ids, await Promise.all(rows));
}

export async function restoreInAll(
  owners: Owners,
  groups: { ids: string[]; before: Before }[],
  changedAt: number,
): Promise<Changed[]> {
  const all = groups.flatMap(({ ids }) => ids);
  const rows = [...await owners.group(all)].map(([owner, some]) => {
    if (owner instanceof ToolError) return failed(some, owner);
    const own = new Set(some);
    const ownGroups = groups.map(({ ids, before }) => ({ ids: ids.filter((id) => own.has(id)), before }));
    return rowsOf(
      owner,
      some,
      owner.reach.check().then(() => owner.inbox.restore(ownGroups.filter(({ ids }) => ids.length > 0), changedAt)),
    );
  });
  return inOrder(all, await Promise.all(rows));
}
