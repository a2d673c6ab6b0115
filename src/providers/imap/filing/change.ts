import type { Before, Changed, MessageChange } from "../../../backend/inbox.ts";
import { attempt, hasCode, quote, ToolError, unless } from "../../../support/errors.ts";
import type { ImapCall } from "../context.ts";
import { noSuchMail, openId, parseId } from "../ids.ts";
import { ownStatus, stateOf } from "../reading/outline.ts";
import { Piece, type Plan } from "./piece.ts";
import { targetOf } from "./target.ts";

/** The UIDs of this many mails fit one command. */
const PIECE_SIZE = 300;
/** A piece is taken up again this often when the connection drops under it. */
const MAX_TRIES = 3;
/** Most clients give up after a minute, and the result is the only record of how far a change got. */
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
  const { account, call } = context;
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
        const piece = new Piece(inFolder.splice(0, PIECE_SIZE), plan, account);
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

/** Flags and files mails. A target that will not do is thrown before anything is changed. */
export async function changeMails(ids: string[], change: MessageChange, context: ImapCall): Promise<Changed[]> {
  const target = await context.session.read((connection) => targetOf(connection, change), context.call.signal);
  const isTrash = target?.role === "trash";
  const staying: Plan["staying"] = !isTrash ? ["sent", "draft"] : await areAllOurs(ids, context) ? [] : ["sent"];
  return await carryOut([{ ids, plan: { ...change, target, staying } }], context);
}

/** Puts mails back. They may go back into Sent or Drafts, since they came from there. */
export async function restoreMails(groups: { ids: string[]; before: Before }[], context: ImapCall): Promise<Changed[]> {
  const folders = await context.session.read((connection) => connection.folders("fresh"), context.call.signal);
  return await carryOut(
    groups.map(({ ids, before: { folder, ...rest } }) => {
      const target = folders.find(({ path }) => path === folder);
      if (target || folder === undefined) return { ids, plan: { ...rest, target } };
      const message = `The folder ${quote(folder)}, which this mail came from, is gone.`;
      return { ids, plan: new ToolError({ code: "not_found", message, fix: "Move it to another folder." }) };
    }),
    context,
  );
}
