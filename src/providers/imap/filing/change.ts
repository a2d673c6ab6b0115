import type { Changed, MessageChange } from "../../../backend/inbox.ts";
import { attempt, hasCode, ToolError } from "../../../support/errors.ts";
import type { ImapCall } from "../context.ts";
import { idOf, noSuchMail, openId, parseId } from "../ids.ts";
import type { Connection } from "../session/connection.ts";
import type { ImapFolder } from "../session/folders.ts";
import { move, requireSafeMove, TRAITS } from "./move.ts";
import { targetOf } from "./target.ts";

const FLAGS = [["read", "\\Seen"], ["starred", "\\Flagged"]] as const;

/** A change, with the folder that it moves mail to. */
type Plan = MessageChange & { target?: ImapFolder };

function failed(id: string, { details }: ToolError): Changed {
  return { id, outcome: "failed", error: details };
}

async function setFlags(connection: Connection, uids: number[], plan: Plan): Promise<void> {
  const { client } = connection;
  for (const [field, flag] of FLAGS) {
    if (plan[field] === true) await connection.done(client.messageFlagsAdd(uids, [flag], { uid: true }));
    if (plan[field] === false) await connection.done(client.messageFlagsRemove(uids, [flag], { uid: true }));
  }
}

/** Changes mails of one folder, with one command for each step. */
async function changeInFolder(
  connection: Connection,
  ids: string[],
  plan: Plan,
  { account, call }: ImapCall,
): Promise<Changed[]> {
  const source = await openId(connection, account, ids[0]!, "write");
  // A server may answer OK to a change in such a folder, and keep nothing.
  if (source.place.readOnly) {
    const fix = "Tell the user that the account may only read this folder.";
    throw new ToolError({ code: "forbidden", message: "The mail is in a read-only folder.", fix });
  }
  const leavesSpam = plan.spam === false && source.folder.role === "spam";
  const target = plan.target ?? (leavesSpam ? await connection.folder("inbox") : undefined);
  if (target) requireSafeMove(connection);
  // A server also answers OK for a UID that it does not have.
  const mails = await connection.fetch(ids.map((id) => parseId(id)!.uid), target ? TRAITS : {});
  const uids = mails.map(({ uid }) => uid);
  if (uids.length > 0) await setFlags(connection, uids, plan);
  const moved = target && uids.length > 0 ? await move(connection, source, mails, target) : undefined;
  return ids.map((id) => {
    const { uid } = parseId(id)!;
    if (!uids.includes(uid) || idOf(account, source.place, uid) !== id) return failed(id, noSuchMail(id));
    if (!moved) return { id, outcome: "marked" };
    const newUid = moved.uids.get(uid);
    if (!newUid) call.warn("The server did not say where it put some of the mail. Use read_mailbox for its new ids.");
    const newId = newUid ? idOf(account, moved.place, newUid) : id;
    return newId === id ? { id, outcome: "marked" } : { id, outcome: "marked", newId };
  });
}

/** Flags and files mails, folder by folder. A target that will not do is thrown before anything is changed. */
export async function changeMails(ids: string[], change: MessageChange, context: ImapCall): Promise<Changed[]> {
  const { session, call } = context;
  const plan = { ...change, target: await session.read((connection) => targetOf(connection, change), call.signal) };
  const outcomes = new Map<string, Changed>();
  let stop: ToolError | undefined;
  for (const [place, some] of Map.groupBy(ids, (id) => parseId(id)?.place)) {
    if (place === undefined || stop) continue;
    const result = await attempt(
      session.write((connection) => changeInFolder(connection, some, plan, context), call.signal),
    );
    if (hasCode(result, "unauthorized", "rate_limited", "network_error", "timeout")) stop = result;
    const rows = result instanceof ToolError
      ? some.map((id) => failed(id, hasCode(result, "not_found") ? noSuchMail(id) : result))
      : result;
    for (const row of rows) outcomes.set(row.id, row);
    call.progress(outcomes.size, ids.length, "Marking mail");
  }
  if (stop) call.warn(`Stopped early: ${stop.message}. ${stop.details.fix}`);
  return ids.map((id) =>
    outcomes.get(id) ??
      (stop && parseId(id) ? { id, outcome: "skipped", error: stop.details } : failed(id, noSuchMail(id)))
  );
}
