// deno-lint-ignore-file no-explicit-any
// A mailbox that another app changes at random, and the answers that reading every mail of every folder gives.
import { ACCOUNT, type MailServer } from "../support/mail_server.ts";
import type { Pick } from "../support/seeded.ts";
import { mail } from "./mailbox.ts";

const START = Date.parse("2025-03-01T00:00:00Z");
const PEOPLE = [["Zoë Müller", "zoe@one.example"], ["Ben", "ben@two.example"], ["Digest", "news@list.example"]];
const WORDS = ["budget", "Café", "timeline"];
const FLAGS = ["\\Seen", "\\Seen", "\\Flagged", "\\Answered", "\\Deleted"];
const DAYS = ["2025-03-01", "2025-03-04", "2025-03-09", "2025-03-15"];
const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const encoded = (text: string) => `=?utf-8?b?${new TextEncoder().encode(text).toBase64()}?=`;

export class ChangingMailbox {
  readonly #written: any[] = [];
  readonly #folders = ["INBOX", "Archive", "Junk", "Trash", "Sent", "Work/Old"];
  #made = 0;

  constructor(private readonly server: MailServer, private readonly pick: Pick) {}

  #upTo(count: number) {
    return this.pick(Array.from({ length: count }, (_, n) => n));
  }

  /** A new mail or a reply, of any date. No two arrive in the same second, and a reply is later than its parent. */
  async deliver(folder = this.pick(this.#folders)) {
    const n = this.#written.length;
    const parent = this.pick([undefined, this.#written.filter(({ isList }) => !isList).at(-1 - this.#upTo(8))]);
    const [name, address] = this.pick(folder === "Sent" || parent ? PEOPLE.slice(0, 2) : PEOPLE) as [string, string];
    const isOurs = folder === "Sent";
    const after = parent ? parent.at - parent.n * 1000 + 3600_000 : START + this.#upTo(400) * 3600_000;
    const written = {
      n,
      at: after + n * 1000,
      root: parent?.root ?? n,
      subject: `Mail ${n} ${this.pick(WORDS)}`,
      body: `On the ${this.pick(["invoice", "weather"])}.`,
      from: isOurs ? ACCOUNT : address,
      sender: isOurs ? ACCOUNT : `${name} ${address}`,
      recipient: isOurs ? `${name} ${address}` : ACCOUNT,
      isList: address.startsWith("news"),
    };
    this.#written.push(written);
    const person = `${encoded(name)} <${address}>`;
    const raw = mail(encoded(written.subject), {
      From: isOurs ? ACCOUNT : person,
      To: isOurs ? person : ACCOUNT,
      "Message-ID": `<n${n}@mail.example>`,
      "In-Reply-To": parent && `<n${parent.n}@mail.example>`,
      References: parent && [...new Set([parent.root, parent.n])].map((n) => `<n${n}@mail.example>`).join(" "),
      "List-Id": written.isList ? "<list.example>" : undefined,
    }, written.body);
    await this.server.deliver(raw, { folder, flags: this.pick([[], ["\\Seen"]]), date: new Date(written.at) });
  }

  /** One thing that another app does. */
  async change() {
    const folder = this.pick(this.#folders);
    const uids = (await this.server.mailIn(folder)).map(({ uid }) => uid);
    if (uids.length === 0) return await this.deliver(folder);
    const [uid, open] = [this.pick([this.pick(uids), uids.at(-1)!]), `SELECT "${folder}"`];
    const remove = () => this.server.imap(open, `UID STORE ${uid} +FLAGS (\\Deleted)`, "EXPUNGE");
    const flag = () =>
      this.server.imap(open, `UID STORE ${uid} ${this.pick(["+", "+", "-"])}FLAGS (${this.pick(FLAGS)})`);
    const elsewhere = this.#folders.filter((other) => other !== folder && other !== "Sent");
    await this.pick<() => Promise<unknown>>([
      () => this.deliver(),
      flag,
      flag,
      remove,
      // The count stays the same.
      () => remove().then(() => this.deliver(folder)),
      () => this.server.imap(open, `UID MOVE ${uid} "${this.pick(elsewhere)}"`),
      () => this.#changeFolders(),
    ])();
  }

  async #changeFolders() {
    const [last, fresh] = [this.#folders.at(-1)!, `Work/New ${this.#made++}`];
    await this.server.imap("EXAMINE INBOX");
    if (this.#folders.length < 8) await this.server.imap(`CREATE "${fresh}"`);
    else {
      await this.server.imap(
        ...this.pick([[`RENAME "${last}" "${fresh}"`], [`DELETE "${last}"`, `CREATE "${fresh}"`]]),
      );
      this.#folders.pop();
    }
    this.#folders.push(fresh);
  }

  /** Every mail that the server holds now, newest first. */
  async scan() {
    const all = [];
    for (const folder of this.#folders) {
      for (const { raw, flags } of await this.server.mailIn(folder)) {
        const written = this.#written[Number(/^Message-ID: <n(\d+)/m.exec(raw)![1])];
        const unread = folder !== "Sent" && !flags.includes("\\Seen");
        if (!flags.includes("\\Deleted")) all.push({ ...written, folder, flags, unread });
      }
    }
    return all.sort((one, other) => other.at - one.at);
  }

  question() {
    const maybe = <T>(...choices: T[]) => this.pick([undefined, undefined, undefined, this.pick(choices)]);
    const folder = this.pick(["all", "all", "all", "inbox", "sent", this.pick(this.#folders)]);
    if (this.#upTo(4) === 0) return { folder, unreadOnly: maybe(true) };
    return {
      folder,
      unreadOnly: maybe(true),
      only: maybe(["starred"], ["lists"], ["people"], ["unanswered"], ["unanswered", "people"]),
      search: maybe("cafe", "BUDGET invoice", "weather", "muller"),
      from: maybe("zoe muller", "two.example"),
      to: maybe("Zoë", "alice"),
      since: maybe(...DAYS.slice(0, 3)),
      until: maybe(...DAYS.slice(2)),
    };
  }
}

/** The mails of a scan that a question asks for. */
export function matching(all: any[], { folder, unreadOnly, only = [], search, from, to, since, until }: any) {
  const has = (text: string, words = "") => plain(words).split(" ").every((word) => plain(text).includes(word));
  const name = { inbox: "INBOX", sent: "Sent" }[folder as string] ?? folder;
  // Spam answers only when it comes from someone in the conversation.
  const counts = (one: any) =>
    one.folder !== "Junk" ||
    all.some((other) =>
      other.root === one.root && other.folder !== "Junk" && has(other.sender + other.recipient, one.from)
    );
  const conditions: Record<string, (one: any) => boolean> = {
    starred: ({ flags }) => flags.includes("\\Flagged"),
    lists: ({ isList }) => isList,
    people: ({ isList }) => !isList,
    unanswered: (one) =>
      (name === "Sent" || (one.from !== ACCOUNT && !one.flags.includes("\\Answered"))) &&
      !all.some((other) => other.root === one.root && other.at > one.at && counts(other)),
  };
  return all.filter((one) =>
    (folder === "all" ? one.folder !== "Junk" && one.folder !== "Trash" : one.folder === name) &&
    (one.unread || !unreadOnly) && only.every((name: string) => conditions[name]!(one)) &&
    has([one.sender, one.recipient, one.subject, one.body].join("\n"), search) &&
    has(one.sender, from) && has(one.recipient, to) &&
    !(one.at < Date.parse(since)) && !(one.at >= Date.parse(until) + 24 * 3600_000)
  );
}
