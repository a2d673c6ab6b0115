// One change to some mails of one folder, which can be taken up again when the connection drops.
import type { FetchMessageObject as Row } from "imapflow";
import type { Before, Changed, MessageFlags } from "../../../backend/inbox.ts";
import { ToolError } from "../../../support/errors.ts";
import type { ImapCall } from "../context.ts";
import { idOf, noSuchMail, openId, parseId } from "../ids.ts";
import { FLAG, ownStatus, type Source, stateOf } from "../reading/outline.ts";
import type { Connection } from "../session/connection.ts";
import type { ImapFolder } from "../session/folders.ts";
import { leaveInbox, mayBeInInbox, restoreLabels } from "./labels.ts";
import { markOf, move, type Moved, type MoveNotes, requireSafeMove, TRAITS } from "./move.ts";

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
  /** The labels to give them on Gmail. */
  labels?: string[];
}

/** The same for two plans that ask for the same. */
export function askedBy({ target, read, starred, spam }: Plan): string {
  return JSON.stringify([target?.path, read, starred, spam]);
}

/** The mails of one folder that are changed with one command for each step. */
export class Piece {
  /** The mails as they were before anything was changed. */
  #rows?: Map<number, Row>;
  #source?: Source;
  #target?: ImapFolder;
  #moved?: Moved;
  #wasFlagged = false;
  readonly #notes: MoveNotes = { onBegin: () => this.#log() };
  readonly #key = crypto.randomUUID();

  constructor(readonly ids: string[], private readonly plan: Plan, private readonly context: ImapCall) {}

  /** Makes the change, or what is left of it. */
  async apply(connection: Connection): Promise<void> {
    const { client, hasLabels } = connection;
    const { plan } = this;
    const source = await openId(connection, this.context.account, this.ids[0]!, "write");
    // A server may answer OK to a change in such a folder, and keep nothing.
    if (source.place.readOnly) {
      const fix = "Tell the user that the account may only read this folder.";
      throw new ToolError({ code: "forbidden", message: "The mail is in a read-only folder.", fix });
    }
    const leavesSpam = plan.spam === false && source.folder.kind === "spam";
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
    if (this.#notes.hasBegun) this.#log();
    if (plan.labels) await restoreLabels(connection, this.#moved, plan.labels);
    else if (hasLabels && this.#notes.hasBegun && [source.folder, target].every(mayBeInInbox)) {
      await leaveInbox(connection, moving, this.#moved);
    }
  }

  /** What came of it for each id. `failure` is what stopped it, if anything did. */
  outcomes(failure?: ToolError): Changed[] {
    return this.ids.map((id) => {
      const row = this.#rows?.get(parseId(id)!.uid);
      if (!row) {
        const isMissing = this.#rows !== undefined || failure?.details.code === "not_found";
        return { id, outcome: "failed", error: (isMissing ? noSuchMail(id) : failure!).details };
      }
      if (this.#moved?.vanished.includes(row.uid)) return { id, outcome: "failed", error: noSuchMail(id).details };
      const flags = this.#flagsBefore(row);
      const error = failure ?? (this.#moved?.stuck.includes(row.uid) ? NOT_MOVED : undefined);
      if (failure && this.#notes.mayHaveMoved && !this.#stays(row)) {
        return { id, outcome: "failed", error: failure.details, isInDoubt: true, before: this.#beforeMove(row) };
      }
      if (error) return { id, outcome: "failed", error: error.details, before: this.#wasFlagged ? flags : undefined };
      if (this.#stays(row)) return { id, outcome: "skipped", before: flags };
      if (!this.#moved) return { id, outcome: "marked", before: flags };
      const newId = this.#newIdOf(row);
      if (!newId) return { id, outcome: "marked", isLost: true };
      const before = this.#beforeMove(row);
      return newId === id
        ? { id, outcome: "marked", before: before.labels ? before : flags }
        : { id, outcome: "marked", newId, before };
    });
  }

  #log(): void {
    const { account, moves } = this.context;
    const mails = [...this.#rows!.values()].filter((row) => !this.#stays(row)).map((row) => ({
      id: idOf(account, this.#source!.place, row.uid),
      before: this.#beforeMove(row),
      ...this.#moved ? { newId: this.#newIdOf(row) } : { mark: markOf(row) },
    }));
    const { firstNew } = this.#notes;
    moves.keep({
      key: this.#key,
      at: Date.now(),
      asked: askedBy(this.plan),
      target: this.#target!.path,
      firstNew,
      mails,
    });
  }

  #newIdOf({ uid }: Row): string | undefined {
    const newUid = this.#moved?.uids.get(uid);
    return newUid ? idOf(this.context.account, this.#moved!.place, newUid) : undefined;
  }

  #beforeMove(row: Row): Before {
    const { folder } = this.#source!;
    // Gmail leaves out the open folder's own label, and an undo from All Mail would then take the inbox's off.
    const own = folder.role === "inbox" ? ["\\Inbox"] : [];
    const hasLabels = row.labels && (own.length > 0 || mayBeInInbox(folder));
    return {
      ...this.#flagsBefore(row),
      folder: folder.path,
      labels: hasLabels ? [...new Set([...row.labels!, ...own])].sort() : undefined,
    };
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
