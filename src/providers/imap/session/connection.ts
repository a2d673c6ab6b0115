import type { ConnectionOptions } from "node:tls";
import type { FetchMessageObject, FetchQueryObject, ImapFlowError, MailboxObject, SearchObject } from "imapflow";
import { ToolError } from "../../../support/errors.ts";
import { VERSION } from "../../../support/version.ts";
import type { Account } from "../../../config/account.ts";
import { failureOf, isAnswer } from "./failures.ts";
import { foldersOf, type ImapFolder, type Place, type Role } from "./folders.ts";
import { ImapFlow } from "./library.ts";

/** The largest part that is taken from the server. No big provider accepts a mail of this size. */
export const MAX_PART_BYTES = 64 * 1024 * 1024;
/** A connection that has been silent this long is closed. Longer than the longest `POSTERN_TIMEOUT_MS`. */
const UNUSED_MS = 15 * 60 * 1000;
const FOLDER_LIST_MS = 60 * 1000;
/** Keeps a command line under the 8 kB that servers are asked to accept. */
export const UIDS_PER_COMMAND = 500;

/** One logged-in IMAP connection, whose commands throw where imapflow's would answer `false` or nothing. */
export class Connection {
  /** For commands that have no method here. Pass any that can answer `false` through {@linkcode done}. */
  readonly client: InstanceType<typeof ImapFlow>;
  readonly #account: Account;
  #lastFailure?: ImapFlowError;
  #listed?: { at: number; folders: ImapFolder[] };

  constructor(account: Account, tls: ConnectionOptions) {
    const { imap, login, password, timeoutMs } = account;
    // imapflow tells only its logger why a command was refused. Nothing is written anywhere.
    const note = ({ err }: { err?: ImapFlowError }): void => {
      this.#lastFailure = err ?? this.#lastFailure;
    };
    const logger = { debug() {}, info() {}, warn: note, error: note, isLevelEnabled: () => false };
    this.#account = account;
    this.client = new ImapFlow({
      host: imap.host,
      port: imap.port,
      secure: imap.tls === "implicit",
      doSTARTTLS: imap.tls === "starttls",
      tls,
      auth: { user: login, pass: password?.() },
      clientInfo: { name: "Postern", version: VERSION, vendor: false, "support-url": false },
      logger,
      disableAutoIdle: true,
      // Postern needs none of the extensions that this would enable, and some servers search wrongly with them on.
      disableAutoEnable: true,
      disableIMAP4rev2: true,
      connectionTimeout: timeoutMs,
      greetingTimeout: timeoutMs,
      socketTimeout: UNUSED_MS,
      maxLiteralSize: MAX_PART_BYTES,
    });
    // An error event that nobody hears ends the process. Any command in progress fails by itself.
    this.client.on("error", (err) => note({ err }));
  }

  /** Whether the server files mail under labels, so that one mail can be in several folders. Gmail does. */
  get hasLabels(): boolean {
    return this.client.capabilities.has("X-GM-EXT-1");
  }

  /** Whether one mail can be moved alone. Otherwise a move ends in an EXPUNGE of all mail that is marked as deleted. */
  get canMove(): boolean {
    return this.client.capabilities.has("MOVE") || this.client.capabilities.has("UIDPLUS");
  }

  /** The result of an imapflow command. Throws the server's reply where the command answered `false`. */
  async done<T>(command: Promise<T | false | undefined>): Promise<T> {
    this.#lastFailure = undefined;
    const result = await command.catch((error: ImapFlowError) => this.#fail(error));
    if (result !== false && result !== undefined) return result;
    const unexplained = { responseStatus: "NO", responseText: "The folder does not allow this." };
    return this.#fail(this.#lastFailure ?? Object.assign(new Error(), this.client.usable ? unexplained : {}));
  }

  #fail(error: ImapFlowError): never {
    // Anything but an answer leaves the state of the connection unknown.
    if (!isAnswer(error)) this.client.close();
    throw failureOf(error, this.#account);
  }

  /** The folders, as listed within the last minute. `unread` lists them afresh and counts unread mail too. */
  async folders(freshness: "recent" | "fresh" | "unread" = "recent"): Promise<ImapFolder[]> {
    if (freshness !== "recent" || !this.#listed || Date.now() - this.#listed.at > FOLDER_LIST_MS) {
      const listing = await this.done(
        this.client.list(freshness === "unread" ? { statusQuery: { unseen: true } } : {}),
      );
      this.#listed = { at: Date.now(), folders: foldersOf(listing) };
    }
    return this.#listed.folders;
  }

  /** The folder that has a role, if one has. */
  async folder(role: Role): Promise<ImapFolder | undefined> {
    return (await this.folders()).find((folder) => folder.role === role);
  }

  /** The folder that has a role. If there is none, one is made under the English `name`, which gives it that role. */
  async ensureFolder(role: Role, name: string): Promise<ImapFolder> {
    const found = await this.folder(role) ?? (await this.folders("fresh")).find((folder) => folder.role === role);
    if (found) return found;
    const { path } = await this.done(this.client.mailboxCreate(name));
    const made = (await this.folders("fresh")).find((folder) => folder.path === path);
    return made ?? { path, slashedPath: path, mayHoldOwnMail: false };
  }

  /**
   * Opens a folder, read-only unless `write` is asked for. A folder that is open already is opened again, which costs
   * the same as a NOOP and, unlike it, also shows a new UIDVALIDITY.
   */
  open(path: string, mode: "read" | "write" = "read"): Promise<MailboxObject> {
    return this.done(this.client.mailboxOpen(path, { readOnly: mode === "read" }));
  }

  /** Goes back to a folder that was opened earlier in the same call, at no cost if it is still the open one. */
  async resume({ path, uidValidity }: Place): Promise<void> {
    const { mailbox } = this.client;
    const now = mailbox && mailbox.path === path ? mailbox : await this.open(path);
    if (now.uidValidity === uidValidity) return;
    const message = "The mail server renumbered the folder while it was being read.";
    throw new ToolError({ code: "upstream_error", message, fix: "Read it again, without cursor.", retryable: true });
  }

  /** The matching UIDs in the open folder, lowest first. */
  search(query: SearchObject): Promise<number[]> {
    return this.done(this.client.search(query, { uid: true }));
  }

  /** The last `count` mails of the open folder, lowest UID first. Sets no flag. */
  async fetchLast(count: number, query: FetchQueryObject): Promise<FetchMessageObject[]> {
    const { exists = 0 } = this.client.mailbox || {};
    if (exists === 0) return [];
    const rows = await this.done(this.client.fetchAll(`${Math.max(1, exists - count + 1)}:*`, { ...query, uid: true }));
    return rows.filter(({ uid }) => uid).sort((one, other) => one.uid - other.uid);
  }

  /** Those of `uids` that the open folder still holds, in the order given. Sets no flag. */
  async fetch(uids: number[], query: FetchQueryObject): Promise<FetchMessageObject[]> {
    const rows = new Map<number, FetchMessageObject>();
    for (let start = 0; start < uids.length; start += UIDS_PER_COMMAND) {
      const some = uids.slice(start, start + UIDS_PER_COMMAND);
      // A server may answer for one mail in several pieces, and may add news of mail that was not asked for.
      for (const row of await this.done(this.client.fetchAll(some, { ...query, uid: true }, { uid: true }))) {
        const earlier = rows.get(row.uid);
        const bodyParts = new Map([...earlier?.bodyParts ?? [], ...row.bodyParts ?? []]);
        rows.set(row.uid, { ...earlier, ...row, bodyParts });
      }
    }
    return uids.flatMap((uid) => rows.get(uid) ?? []);
  }
}
