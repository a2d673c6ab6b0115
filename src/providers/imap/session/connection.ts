import type { FetchMessageObject, FetchQueryObject, ImapFlowError, MailboxObject, SearchObject } from "imapflow";
import type { ConnectionOptions } from "node:tls";
import type { Account } from "../../../config/account.ts";
import { ToolError } from "../../../support/errors.ts";
import { withCredential } from "../sign_in/credential.ts";
import { Client } from "./client.ts";
import { aroundDamage, type DamagedMails } from "./damage.ts";
import { failureOf, isAnswer, ServerFault } from "./failures.ts";
import { foldersOf, type FolderStatus, type ImapFolder, type Place, type Role } from "./folders.ts";
import { uidSets } from "./uid_sets.ts";

const FOLDER_LIST_MS = 60 * 1000;
/** A search by date compares whole days, in a zone of its own choosing. */
export const DATE_MARGIN_MS = 24 * 3600_000;
const UIDS_PER_COMMAND = 10_000;
const STATUS = { messages: true, uidNext: true, uidValidity: true, highestModseq: true, unseen: true };

/** One logged-in IMAP connection, whose commands throw where imapflow's would answer `false` or nothing. */
export class Connection {
  #client: Client;
  #isClosed = false;
  #listed?: { at: number; folders: ImapFolder[] };

  constructor(
    /** With the credential that it logs in with. */
    public account: Account,
    private readonly tls: ConnectionOptions,
    readonly damaged: DamagedMails,
  ) {
    this.#client = new Client(account, tls);
  }

  /**
   * For commands that have no method here. Pass any that can answer `false` through {@linkcode done}. It is another
   * after {@linkcode recover}.
   */
  get client(): Client {
    return this.#client;
  }

  /** Connects and logs in. */
  async connect(): Promise<void> {
    await this.done(this.client.connect().then(() => true)).catch((error) => {
      this.client.close();
      throw error;
    });
    // The login went through, so what was refused is something that Postern can do without, such as compression.
    this.client.pause = undefined;
  }

  /** Goes back to a folder, on a new socket if the last has been lost. */
  async recover(place: Place): Promise<void> {
    if (!this.client.usable && !this.#isClosed) {
      await withCredential(this.account, "imap", async (ready) => {
        if (this.#isClosed) return;
        this.#client = new Client(this.account = ready, this.tls);
        await this.connect();
      });
    }
    await this.resume(place);
  }

  /** Ends any command, and the connection for good. */
  close(): void {
    this.#isClosed = true;
    this.client.close();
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
    this.client.lastFailure = undefined;
    const result = await command.catch((error: ImapFlowError) => this.#fail(error));
    if (result !== false && result !== undefined) return result;
    const unexplained = { responseStatus: "NO", responseText: "The folder does not allow this." };
    return this.#fail(this.client.lastFailure ?? Object.assign(new Error(), this.client.usable ? unexplained : {}));
  }

  #fail(error: ImapFlowError): never {
    const { client } = this;
    // Anything but an answer leaves the state of the connection unknown.
    if (!isAnswer(error)) client.close();
    // imapflow passes over some refusals, and then fails in words of its own.
    throw failureOf(client.pause ?? Object.assign(error, { reason: error.reason ?? client.byeReason }), this.account);
  }

  /** How many mails one command may deal with. Past its own limit, a server cuts an answer short without a word. */
  get #mostUids(): number {
    const limit = [...this.client.capabilities.keys()].map((name) => /^MESSAGELIMIT=(\d+)$/.exec(name)?.[1]).find(
      Boolean,
    );
    return Number(limit) || Infinity;
  }

  /** The folders, as listed within the last minute. `status` lists them afresh, each with its counts. */
  async folders(freshness: "recent" | "fresh" | "status" = "recent"): Promise<ImapFolder[]> {
    if (freshness === "recent" && this.#listed && Date.now() - this.#listed.at <= FOLDER_LIST_MS) {
      return this.#listed.folders;
    }
    const listing = await this.done(this.client.list(freshness === "status" ? { statusQuery: STATUS } : {}));
    if (freshness === "status") this.#noteStatusAsked();
    // A server may give the open folder's counts as they were at its opening, so no index can go by them.
    const folders = foldersOf(listing, this.client.namespaces).map((folder) =>
      folder.status && this.isOpen(folder.path) ? { ...folder, status: { unseen: folder.status.unseen } } : folder
    );
    // Counts are true only now, so they are not kept.
    this.#listed = { at: Date.now(), folders: folders.map((folder) => ({ ...folder, status: undefined })) };
    return folders;
  }

  /** The counts of a folder that is not the open one. For that one, a server may give them as they were at its opening. */
  async status(path: string): Promise<FolderStatus> {
    const status = await this.done(this.client.status(path, STATUS));
    this.#noteStatusAsked();
    return status;
  }

  /** Asking for HIGHESTMODSEQ switches CONDSTORE on (RFC 7162, 3.1), which imapflow has to be told. */
  #noteStatusAsked(): void {
    if (this.client.capabilities.has("CONDSTORE")) this.client.enabled.add("CONDSTORE");
  }

  /** Whether this is the open folder. */
  isOpen(path: string): boolean {
    return this.client.mailbox !== false && this.client.mailbox?.path === path;
  }

  /** The open folder, and how many mails it holds. */
  openFolder(): Place & { exists: number } {
    const { path, uidValidity, exists } = this.client.mailbox || this.#fail(new Error("Connection not available"));
    return { path, uidValidity, exists };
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
    return made ?? { path, slashedPath: path, mayHoldOwnMail: false, isPersonal: true };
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

  /** The UID that the next mail in the open folder will have, at least. Some servers do not say. */
  async nextUid({ uidNext, exists }: MailboxObject): Promise<number> {
    if (uidNext || !exists) return uidNext || 1;
    return Math.max(0, ...await this.search({ seq: "*" })) + 1;
  }

  /** The matching UIDs from `low` to `high` in the open folder, lowest first. */
  async searchBetween(low: number, high: number, query: SearchObject = {}): Promise<number[]> {
    if (low > high) return [];
    const found = await this.search({ ...query, uid: `${low}:${high}` });
    // Some servers answer a range that holds no mail with the nearest mail.
    if (found.length < this.#mostUids || low === high) return found.filter((uid) => uid >= low && uid <= high);
    const middle = Math.floor((low + high) / 2);
    return [...await this.searchBetween(low, middle, query), ...await this.searchBetween(middle + 1, high, query)];
  }

  /** Those of `uids` that the open folder holds and that match, lowest first. A text that is damaged matches nothing. */
  async searchAmong(uids: number[], query: SearchObject = {}): Promise<number[]> {
    const among = async (some: number[]): Promise<number[]> => {
      const asked = new Set(some);
      const found: number[][] = [];
      for (const uid of this.setsOf(some)) found.push(await this.search({ ...query, uid }));
      return found.flat().filter((uid) => asked.has(uid));
    };
    if (![query, ...query.or ?? []].some(({ body }) => body !== undefined)) return await among(uids);
    return (await aroundDamage(this, "text", uids, among, (error) => error instanceof ServerFault)).fetched;
  }

  /** UIDs as commands take them, in pieces that each fit one. */
  setsOf(uids: number[]): string[] {
    return uidSets(uids, Math.min(UIDS_PER_COMMAND, this.#mostUids));
  }

  /** The flags, and any labels, of the open folder's mails below a UID that have changed since a MODSEQ. */
  fetchChanged(below: number, changedSince: bigint): Promise<FetchMessageObject[]> {
    const query = { uid: true, flags: true, labels: this.hasLabels };
    return this.done(this.client.fetchAll(`1:${Math.max(1, below - 1)}`, query, { uid: true, changedSince }));
  }

  /** The last `count` mails of the open folder, lowest UID first, but for any that are damaged. Sets no flag. */
  async fetchLast(count: number, query: FetchQueryObject): Promise<FetchMessageObject[]> {
    const { exists } = this.openFolder();
    if (exists === 0) return [];
    const last = await this.done(this.client.fetchAll(`${Math.max(1, exists - count + 1)}:*`, { uid: true }));
    const uids = [...new Set(last.flatMap(({ uid }) => uid || []))].sort((one, other) => one - other);
    return (await aroundDamage(this, "headers", uids, (some) => this.fetch(some, query))).fetched;
  }

  /** Those of `uids` that the open folder still holds, in the order given. Sets no flag. */
  async fetch(uids: number[], query: FetchQueryObject): Promise<FetchMessageObject[]> {
    const rows = new Map<number, FetchMessageObject>();
    for (const some of this.setsOf(uids)) {
      // A server may answer for one mail in several pieces, and may add news of mail that was not asked for.
      for (const row of await this.done(this.client.fetchAll(some, { ...query, uid: true }, { uid: true }))) {
        const earlier = rows.get(row.uid);
        const bodyParts = earlier && new Map([...earlier.bodyParts ?? [], ...row.bodyParts ?? []]);
        rows.set(row.uid, earlier ? { ...earlier, ...row, bodyParts } : row);
      }
    }
    return uids.flatMap((uid) => rows.get(uid) ?? []);
  }
}
