import type { Before } from "../../../backend/inbox.ts";
import { unless } from "../../../support/errors.ts";
import type { ImapCall } from "../context.ts";
import { idOf, openId, parseId } from "../ids.ts";
import type { Connection } from "../session/connection.ts";
import type { LoggedMove } from "./move_log.ts";
import { markOf, TRAITS } from "./move.ts";

/** How many other mails may have reached the target between the start of a move and its end. */
const MAX_BETWEEN = 1000;

/** One move of one mail. */
export interface Step {
  asked: string;
  before: Before;
  newId: string;
}

/** Finds out which mails a move that was cut off had moved. Where it had only copied them, it is finished. */
async function settle(move: LoggedMove, connection: Connection, { account }: ImapCall): Promise<void> {
  const { target, firstNew, mails } = move;
  if (!firstNew || !(await connection.folders("fresh")).some(({ path }) => path === target)) return;
  const place = await connection.open(target);
  const arrived = place.exists === 0
    ? []
    : await connection.searchBetween(firstNew, firstNew + mails.length + MAX_BETWEEN);
  const copies = Map.groupBy(await connection.fetch(arrived, TRAITS), markOf);
  const pairs = mails.flatMap((mail) => {
    const copy = mail.mark ? copies.get(mail.mark)?.shift() : undefined;
    return copy ? [{ mail, uid: parseId(mail.id)!.uid, newId: idOf(account, place, copy.uid) }] : [];
  });
  if (pairs.length === 0) return;
  const source = await unless(openId(connection, account, pairs[0]!.mail.id, "write"), "not_found");
  const left = source?.place.exists ? await connection.searchAmong(pairs.map(({ uid }) => uid)) : [];
  const copiesFirst = !connection.client.capabilities.has("MOVE") && connection.canMove;
  if (copiesFirst && left.length > 0) await connection.done(connection.client.messageDelete(left, { uid: true }));
  for (const { mail, uid, newId } of pairs) {
    if (copiesFirst || !left.includes(uid)) Object.assign(mail, { newId, mark: undefined });
  }
}

/** The moves that Postern has made of each mail since it had this id, in order. */
export async function trailsOf(ids: string[], context: ImapCall): Promise<Map<string, Step[]>> {
  const { moves, session, call } = context;
  const steps = new Map<string, Step>();
  const unsettled = new Map<string, LoggedMove[]>();
  function learn(move: LoggedMove): void {
    for (const { id, before, newId } of move.mails) if (newId) steps.set(id, { asked: move.asked, before, newId });
  }
  for (const move of moves.all()) {
    learn(move);
    for (const { id, mark } of move.mails) if (mark) unsettled.set(id, [...unsettled.get(id) ?? [], move]);
  }
  const tried = new Set<LoggedMove>();
  async function stepFrom(id: string): Promise<Step | undefined> {
    for (const move of unsettled.get(id) ?? []) {
      if (steps.has(id) || tried.has(move)) continue;
      tried.add(move);
      await session.write((connection) => settle(move, connection, context), call.signal);
      moves.keep(move);
      learn(move);
    }
    return steps.get(id);
  }
  const trails = new Map<string, Step[]>();
  for (const id of ids) {
    const trail: Step[] = [];
    // A server that hands out a UID twice could make a ring.
    for (let step = await stepFrom(id); step && !trail.includes(step); step = await stepFrom(step.newId)) {
      trail.push(step);
    }
    if (trail.length > 0) trails.set(id, trail);
  }
  return trails;
}
