// One change to some mails of one folder, which can be taken up again when the connection drops.
import type { FetchMessageObject as Row } from "imapflow";
import type { Before, Changed, MessageFlags } from "../../../backend/inbox.ts";
import type { Account } from "../../../config/account.ts";
import { ToolError } from "../../../support/errors.ts";
import { idOf, noSuchMail, openId, parseId } from "../ids.ts";
import { FLAG, ownStatus, type Source, stateOf } from "../reading/outline.ts";
import type { Connection } from "../session/connection.ts";
import type { ImapFolder } from "../session/folders.ts";
import { move, type Moved, type MoveNotes, requireSafeMove, restoreLabels, TRAITS } from "./move.ts";

const FLAGS = [["read", "\\Seen", FLAG.seen], ["starred", "\\Flagged", FLAG.starred]] as const;

const NOT_MOVED = new ToolError({
  code: "upstream_error",
  message: "The mail server left this mail where it was.",
  fix: "Try once more.",
  retryable: true,
});

/** What to do with mails. */
export interface Plan extends MessageFlags {
  target?: ImapFolder;
  /** The kinds of the account's own mail that stay where they are. */
  staying?: ("sent" | "draft")[];
  /** The labels to give them in Gmail's All Mail. */
  labels?: string[];
}

/** The mails of one folder that are changed with one command for each step. */
export class Piece {
  /** The mails as they were before anything was changed. */
  #rows?: Map<number, Row>;
  #source?: Source;
  #target?: ImapFolder;
  #moved?: Moved;
  #wasFlagged = false;
  readonly #notes: MoveNotes = {};

  constructor(readonly ids: string[], private readonly plan: Plan, private readonly account: Account) {}

  /** Makes the change, or what is left of it. */
  async apply(connection: Connection): Promise<void> {
    const { client, hasLabels } = connection;
    const { plan } = this;
    const source = await openId(connection, this.account, this.ids[0]!, "write");
    // A server may answer OK to a change in such a folder, and keep nothing.
    if (source.place.readOnly) {
      const fix = "Tell the user that the account may only read this folder.";
      throw new ToolError({ code: "forbidden", message: "The mail is in a read-only folder.", fix });
    }
    const leavesSpam = plan.spam === false && source.folder.role === "spam";
    const target = this.#target = plan.target ?? (leavesSpam ? await connection.folder("inbox") : undefined);
    if (target) requireSafeMove(connection);
    this.#source = source;
    // A server also answers OK for a UID that it does not have.
    const query = { flags: true, labels: hasLabels, ...target && TRAITS };
    this.#rows ??= new Map(
      (await connection.fetch(this.ids.map((id) => parseId(id)!.uid), query)).map((row) => [row.uid, row]),
    );
    const uids = [...this.#rows.keys()];
    if (uids.length === 0) return;

    for (const [field, flag] of this.#wasFlagged ? [] : FLAGS) {
      if (plan[field] === true) await connection.done(client.messageFlagsAdd(uids, [flag], { uid: true }));
      if (plan[field] === false) await connection.done(client.messageFlagsRemove(uids, [flag], { uid: true }));
    }
    this.#wasFlagged = true;
    const moving = [...this.#rows.values()].filter((row) => !this.#stays(row)).sort((one, other) =>
      one.uid - other.uid
    );
    if (!target || moving.length === 0) return;
    this.#moved ??= await move(connection, source, moving, target, this.#notes);
    if (plan.labels) await restoreLabels(connection, this.#moved, plan.labels);
  }

  /** What came of it for each id. `failure` is what stopped it, if anything did. */
  outcomes(failure?: ToolError): Changed[] {
    return this.ids.map((id) => {
      const row = this.#rows?.get(parseId(id)!.uid);
      if (!row) {
        const isMissing = this.#rows !== undefined || failure?.details.code === "not_found";
        return { id, outcome: "failed", error: (isMissing ? noSuchMail(id) : failure!).details };
      }
      const flags = this.#flagsBefore(row);
      const error = failure ?? (this.#moved?.stuck.includes(row.uid) ? NOT_MOVED : undefined);
      if (error) return { id, outcome: "failed", error: error.details, before: this.#wasFlagged ? flags : undefined };
      if (this.#stays(row)) return { id, outcome: "skipped", before: flags };
      if (!this.#moved) return { id, outcome: "marked", before: flags };
      const newUid = this.#moved.uids.get(row.uid);
      if (!newUid) return { id, outcome: "marked", isLost: true };
      const newId = idOf(this.account, this.#moved.place, newUid);
      const { folder } = this.#source!;
      const labels = folder.role === "all" ? row.labels && [...row.labels].sort() : undefined;
      const before = newId === id && !labels ? flags : { ...flags, folder: folder.path, labels };
      return newId === id ? { id, outcome: "marked", before } : { id, outcome: "marked", newId, before };
    });
  }

  /** What is in Sent decides who is known, and nothing can be moved back there but by an undo. */
  #stays(row: Row): boolean {
    const status = ownStatus(this.#source!.folder, stateOf(row).flags);
    return this.#target !== undefined && status !== undefined && (this.plan.staying?.includes(status) ?? false);
  }

  #flagsBefore(row: Row): Before | undefined {
    const { flags } = stateOf(row);
    const altered = FLAGS.filter(([field, , bit]) => this.plan[field] === !(flags & bit));
    return altered.length > 0 ? Object.fromEntries(altered.map(([field]) => [field, !this.plan[field]])) : undefined;
  }
}
