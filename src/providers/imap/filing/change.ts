import type { Before, Changed, MessageChange, Stakes } from "../../../backend/inbox.ts";
import { attempt, hasCode, quote, ToolError, unless } from "../../../support/errors.ts";
import type { ImapCall } from "../context.ts";
import { noSuchMail, openId, parseId } from "../ids.ts";
import { ownStatus, stateOf } from "../reading/outline.ts";
import { askedBy, Piece, type Plan } from "./piece.ts";
import { stakesOf } from "./stakes.ts";
import { targetOf } from "./target.ts";
import { type Step, trailsOf } from "./trail.ts";

/** The UIDs of this many mails fit one command. */
const PIECE_SIZE = 300;
/** A piece is taken up again this often when the connection drops under it. */
const MAX_TRIES = 3;
/** Most clients give up after a minute, and would then never learn how far a change got. */
const LONGEST_MS = 40_000;

const OUT_OF_TIME = new ToolError({
  code: "timeout",
  message: "One call has no time for more",
  fix: "Call again for the rest.",
  retryable: true,
});

async function apply(piece: Piece, { session, call }: ImapCall): Promise<ToolError | undefined> {
  for (let tries = 1;; tries++) {
    const result = await attempt(session.write((connection) => piece.apply(connection), call.signal));
    if (!hasCode(result, "network_error") || tries === MAX_TRIES) {
      return result instanceof ToolError ? result : undefined;
    }
  }
}

/** Carries out plans, folder by folder, until an error that the rest would meet too. */
async function carryOut(plans: { ids: string[]; plan: Plan | ToolError }[], context: ImapCall): Promise<Changed[]> {
  const { call } = context;
  const all = plans.flatMap(({ ids }) => ids);
  const endsAt = performance.now() + LONGEST_MS;
  const outcomes = new Map<string, Changed>();
  let stop: ToolError | undefined;
  for (const { ids, plan } of plans) {
    if (plan instanceof ToolError) {
      for (const id of ids) outcomes.set(id, { id, outcome: "failed", error: plan.details });
      continue;
    }
    for (const [place, inFolder] of Map.groupBy(ids, (id) => parseId(id)?.place)) {
      while (
        place !== undefined && inFolder.length > 0 && !(stop ??= performance.now() > endsAt ? OUT_OF_TIME : undefined)
      ) {
        const piece = new Piece(inFolder.splice(0, PIECE_SIZE), plan, context);
        const failure = await apply(piece, context);
        if (hasCode(failure, "unauthorized", "rate_limited", "quota_exceeded", "network_error", "timeout")) {
          stop = failure;
        }
        for (const row of piece.outcomes(failure)) outcomes.set(row.id, row);
        call.progress(outcomes.size, all.length, "Marking mail");
      }
    }
  }
  if (stop) call.warn(`Stopped early: ${stop.message.replace(/\.$/, "")}. ${stop.details.fix}`);
  return all.map((id) =>
    outcomes.get(id) ??
      (stop && parseId(id)
        ? { id, outcome: "skipped", error: stop.details }
        : { id, outcome: "failed", error: noSuchMail(id).details })
  );
}

/** Whether every mail is the account's own, which shows that those are meant, and not a conversation with them in it. */
function areAllOurs(ids: string[], { account, session, call }: ImapCall): Promise<boolean> {
  return session.read(async (connection) => {
    for (const [place, some] of Map.groupBy(ids, (id) => parseId(id)?.place)) {
      const source = place && await unless(openId(connection, account, some[0]!), "not_found");
      if (!source || ownStatus(source.folder, 0)) continue;
      const rows = connection.hasLabels
        ? await connection.fetch(some.map((id) => parseId(id)!.uid), { labels: true })
        : [];
      if (rows.length === 0 || rows.some((row) => !ownStatus(source.folder, stateOf(row).flags))) return false;
    }
    return true;
  }, call.signal);
}

/** Carries out plans on mails that have moved since they had these ids, and answers by the ids that were given. */
async function carryOutAlong(
  trails: Map<string, Step[]>,
  plans: { ids: string[]; plan: Plan | ToolError }[],
  context: ImapCall,
): Promise<Changed[]> {
  const given = plans.flatMap(({ ids }) => ids);
  const now = (id: string): string => trails.get(id)?.at(-1)?.newId ?? id;
  const changed = await carryOut(plans.map(({ ids, plan }) => ({ ids: ids.map(now), plan })), context);
  return changed.map((row, n) => row.id === given[n] ? row : { newId: row.id, ...row, id: given[n]! });
}

/** A change that has not begun. */
export interface Prepared {
  stakes?: Stakes;
  carryOut(): Promise<Changed[]>;
}

/**
 * Plans how to flag and file mails, and throws if the target will not do. The repeat of a change to a selection counts
 * the mails that an earlier try has moved, and its undo takes them back too.
 */
export async function prepareChange(
  ids: string[],
  change: MessageChange,
  isSelection: boolean,
  context: ImapCall,
  wantsStakes: boolean,
): Promise<Prepared> {
  const target = await context.session.read((connection) => targetOf(connection, change), context.call.signal);
  const isTrash = target?.role === "trash";
  const staying: Plan["staying"] = !isTrash ? ["sent", "draft"] : await areAllOurs(ids, context) ? [] : ["sent"];
  const plan = { ...change, target, staying };
  return {
    stakes: wantsStakes ? await stakesOf(ids, plan, context) : undefined,
    async carryOut(): Promise<Changed[]> {
      const repeated = new Map(
        [...isSelection ? await trailsOf(ids, context) : []].filter(([, [first]]) => first!.asked === askedBy(plan)),
      );
      return (await carryOutAlong(repeated, [{ ids, plan }], context)).map((row) => {
        const [first, later] = repeated.get(row.id) ?? [];
        return first && !later ? { ...row, before: first.before } : row;
      });
    },
  };
}

/** Puts mails back from wherever Postern has moved them since. They may go back into Sent or Drafts. */
export async function restoreMails(groups: { ids: string[]; before: Before }[], context: ImapCall): Promise<Changed[]> {
  const folders = await context.session.read((connection) => connection.folders("fresh"), context.call.signal);
  return await carryOutAlong(
    await trailsOf(groups.flatMap(({ ids }) => ids), context),
    groups.map(({ ids, before: { folder, ...rest } }) => {
      const target = folders.find(({ path }) => path === folder);
      if (target || folder === undefined) return { ids, plan: { ...rest, target } };
      const message = `The folder ${quote(folder)}, which this mail came from, is gone.`;
      return { ids, plan: new ToolError({ code: "not_found", message, fix: "Move it to another folder." }) };
    }),
    context,
  );
}
