// The jobs, done in the fewest calls that @codefuturist/email-mcp allows, from nothing but what its results show.
import { LATELY, midnight } from "../imap/jobs.ts";
import { NOW } from "../support/year_of_mail.ts";
import type { CallTool, Ways } from "./mailbox_contenders.ts";

interface Row {
  mailbox: string;
  id: string;
  subject: string;
  name: string;
  address: string;
  at: number;
}

export const ACCOUNT_NAME = "bench";
const account = ACCOUNT_NAME;
const DAY = 24 * 3600_000;
/** The most that a list or a bulk action takes, and that get_emails takes. */
const [PAGE, BATCH] = [100, 20];
const ROW = /^\[(\d+)\] (?:(?:🔵|⭐|↩️|📎) )* ?(.*)\n {2}From: (.*) <(.*)> \| (\S+)/gmu;
/** A model tells these from people at a glance. */
const MACHINE = /^(?:news|no-?reply)@/;

const iso = (time: number) => new Date(time).toISOString();
const subjects = (rows: Row[]) => rows.map(({ subject }) => subject);
const newestFirst = (rows: Row[]) => rows.toSorted((one, other) => other.at - one.at);
const topicOf = ({ subject }: { subject: string }) => subject.replace(/^Re: /, "");
const batches = (rows: Row[], size: number) => Map.groupBy(rows, (_, index) => Math.floor(index / size)).values();

/** All pages of one folder. */
async function list(call: CallTool, mailbox: string, filter: object, tool = "list_emails") {
  const rows: Row[] = [];
  for (let page = 1, pages = 1; page <= pages; page++) {
    const text = await call(tool, { account, mailbox, page, pageSize: PAGE, ...filter });
    pages = Number(/\(page \d+\/(\d+)\)/.exec(text)?.[1] ?? 0);
    for (const [, id = "", subject = "", name = "", address = "", date = ""] of text.matchAll(ROW)) {
      rows.push({ mailbox, id, subject, name, address, at: Date.parse(date) });
    }
  }
  return rows;
}

/** Those that hold any mail. */
async function folders(call: CallTool) {
  const text = await call("list_mailboxes", { account });
  return [...text.matchAll(/^• (.+?)(?: \[\\\w+\])? — [1-9]/gm)].map(([, mailbox]) => mailbox!);
}

/** No tool looks in more than one folder. A filter of `undefined` leaves that folder out. */
async function everywhere(call: CallTool, filterFor: (mailbox: string) => object | undefined) {
  const rows: Row[] = [];
  for (const mailbox of await folders(call)) {
    const filter = filterFor(mailbox);
    if (filter) rows.push(...await list(call, mailbox, filter));
  }
  return rows;
}

/** Each mail's lines below its date: the names of its files, if it has any, and its body. */
async function open(call: CallTool, rows: Row[]) {
  const opened = [];
  for (const [mailbox, inFolder] of Map.groupBy(rows, (row) => row.mailbox)) {
    for (const batch of batches(inFolder, BATCH)) {
      const text = await call("get_emails", { account, mailbox, ids: batch.map(({ id }) => id) });
      const parts = text.split(/^━━━ /m).slice(1);
      opened.push(...batch.map((row, index) => ({ ...row, content: parts[index]!.split(/^Date: .*\n/m)[1]!.trim() })));
    }
  }
  return opened;
}

/**
 * The conversations in which we, or else they, wrote last. Rows show no references, so the subject joins them, which
 * also keeps an automatic reply apart. Of the other side only replies matter. `answered` is no help: it is the flag.
 */
async function unanswered(call: CallTool, isOurs: boolean) {
  const isWaiting = (mailbox: string) => (mailbox === "Sent") === isOurs;
  const since = iso(midnight(LATELY));
  const rows = await everywhere(call, (mailbox) => isWaiting(mailbox) ? { since } : { since, subject: "Re:" });
  const written = rows.filter(({ address, subject }) => !MACHINE.test(address) && !/^Automatic reply/.test(subject));
  const lasts = [...Map.groupBy(written, topicOf).values()].map((talk) => newestFirst(talk)[0]!);
  return subjects(lasts.filter(({ mailbox }) => isWaiting(mailbox))).sort();
}

async function moveNewsletters(call: CallTool, mailbox: string, destination: string) {
  let moved = 0;
  for (const batch of batches(await list(call, mailbox, { from: "news@" }), PAGE)) {
    const ids = batch.map(({ id }) => Number(id));
    moved += JSON.parse(await call("bulk_action", { account, mailbox, action: "move", ids, destination })).succeeded;
  }
  return moved;
}

// Dovecot has WITHIN, so `since` and `before` hold to the second.
export const EMAIL_MCP_WAYS: Ways = {
  async "total last quarter's receipts"(call) {
    const filter = { subject: "receipt", since: iso(midnight("2025-07-01")), before: iso(midnight("2025-10-01")) };
    const rows = await everywhere(call, (mailbox) => mailbox === "Sent" ? undefined : filter);
    return rows.reduce((sum, { subject }) => sum + Math.round(100 * Number(subject.split("$")[1])), 0);
  },
  // A plain first page goes by UID, so it shows what was filed last.
  async "the newest mail, after filing"(call) {
    for (let days = 1;; days *= 4) {
      const rows = await list(call, "INBOX", { since: iso(Date.parse(NOW) - days * DAY) });
      if (rows.length >= 10) return subjects(newestFirst(rows).slice(0, 10));
    }
  },
  // get_thread looks in one folder, and on Dovecot it never answers once it has found a mail.
  async "a thread whose replies were filed"(call, mails) {
    const subject = topicOf(mails.find(({ conversation }) => conversation === 1)!);
    const rows = (await everywhere(call, () => ({ subject }))).filter((row) => topicOf(row) === subject);
    return (await open(call, rows)).sort((one, other) => one.at - other.at).map(({ content }) => content);
  },
  "what I sent to someone": async (call) => subjects(await list(call, "Sent", { to: "Greta" }, "search_emails")).sort(),
  // No search covers the names of files, and only an opened mail shows them. It stops at the first that fits.
  async "the mail with contract.pdf"(call) {
    for (const mailbox of await folders(call)) {
      const opened = await open(call, await list(call, mailbox, { has_attachment: true }));
      const found = opened.filter(({ content }) => content.startsWith("📎 contract.pdf"));
      if (found.length > 0) return subjects(found).sort();
    }
    return [];
  },
  // The server minds accents, so this asks for the letters that are unlikely to have one.
  async "mail from Jose Alvarez"(call) {
    const rows = await everywhere(call, (mailbox) => mailbox === "Sent" ? undefined : { from: "lvarez" });
    return subjects(rows.filter(({ name }) => name.normalize("NFD").replace(/\p{M}/gu, "") === "Jose Alvarez")).sort();
  },
  "starred mail": async (call) => subjects(await everywhere(call, () => ({ flagged: true }))).sort(),
  "who has not answered me": (call) => unanswered(call, true),
  "who waits on me": (call) => unanswered(call, false),
  // get_email_stats counts back from now, not from the first of the month, and names only ten senders.
  async "how many this month, and from whom"(call) {
    const rows = await everywhere(call, () => ({ since: iso(midnight("2025-10-01")) }));
    const senders = [...Map.groupBy(rows, ({ address }) => address)];
    return [rows.length, Object.fromEntries(senders.map(([address, { length }]) => [address, length]))];
  },
  "triage 136 unread": async (call) => subjects(await list(call, "INBOX", { seen: false })).sort(),
  "today in Los Angeles": async (call) =>
    subjects(await list(call, "INBOX", { since: iso(midnight("2025-10-20")) })).sort(),
  // A move does not tell the new ids, so undoing it means listing the mails again.
  "clear 800 newsletters, then undo it": async (call) => [
    await moveNewsletters(call, "INBOX", "Trash"),
    await moveNewsletters(call, "Trash", "INBOX"),
  ],
};
