// Where Postern has moved mail. A move gives a mail a new id, and its result may never reach the caller, so an undo or
// a repeated selection finds its mail through this.
import { type Before, UNDO_WINDOW_MS } from "../../../backend/inbox.ts";
import type { Account } from "../../../config/account.ts";
import type { Store, Table } from "../../../store/mod.ts";
import { unlessFailing } from "../../../support/errors.ts";
import { shortHash } from "../ids.ts";

const MOVES = { name: "move", lifetimeMs: UNDO_WINDOW_MS, inMemory: { perOwner: 1000, inAll: 1000 } };

/** One command's move. It is stored before it is made, and again afterwards. Its members never change meaning. */
export interface LoggedMove {
  key: string;
  at: number;
  /** Stands for the change that was asked for, to tell a repeat of it. */
  asked: string;
  /** The folder's path, and its next UID before the move. */
  target: string;
  firstNew?: number;
  /** A mail has its `mark` until it is known to have moved, and then its `newId`. */
  mails: { id: string; before: Before; mark?: string; newId?: string }[];
}

/** One account's moves. Filing goes on without it when the store fails. */
export class MoveLog {
  readonly #table: Table<LoggedMove>;
  readonly #owner: string;

  constructor(store: Store, { address }: Account) {
    this.#table = store.table(MOVES);
    this.#owner = shortHash(address.toLowerCase(), 12);
  }

  keep(move: LoggedMove): void {
    unlessFailing(() => this.#table.set(this.#owner, move.key, move));
  }

  all(): LoggedMove[] {
    return unlessFailing(() => this.#table.values(this.#owner)) ?? [];
  }
}
