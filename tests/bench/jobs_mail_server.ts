// The jobs, done in the fewest calls that mcp-mail-server allows, from nothing but what its results show.
import { midnight } from "../imap/jobs.ts";
import { NOW } from "../support/year_of_mail.ts";
import type { CallTool, Ways } from "./mailbox_contenders.ts";

interface Row {
  subject: string;
  date: string;
}

const DAY = 24 * 3600_000;
/** Every search and read opens those two again, whatever open_mailbox chose. These answers lie partly elsewhere. */
const FILED = { cannot: "it reads only INBOX and Sent" };

const subjects = (rows: Row[]) => rows.map(({ subject }) => subject);

/** Newest first. The search takes whole days, so the shown time decides. */
async function inboxSince(call: CallTool, start: number): Promise<Row[]> {
  const date = new Date(start).toISOString().slice(0, 10);
  const { messages } = JSON.parse(await call("search_since_date", { date, inboxOnly: true }));
  return messages.filter((row: Row) => Date.parse(row.date) >= start);
}

export const MAIL_SERVER_WAYS: Ways = {
  "total last quarter's receipts": FILED,
  // get_recent_messages goes by UID, so it shows what was filed last.
  async "the newest mail, after filing"(call) {
    for (let days = 1;; days *= 4) {
      const rows = await inboxSince(call, Date.parse(NOW) - days * DAY);
      if (rows.length >= 10) return subjects(rows.slice(0, 10));
    }
  },
  "a thread whose replies were filed": FILED,
  "what I sent to someone": async (call) =>
    subjects(JSON.parse(await call("search_by_recipient", { recipient: "Greta" })).messages).sort(),
  "the mail with contract.pdf": FILED,
  "mail from Jose Alvarez": FILED,
  "starred mail": FILED,
  "who has not answered me": FILED,
  "who waits on me": FILED,
  "how many this month, and from whom": FILED,
  "triage 136 unread": async (call) => subjects(JSON.parse(await call("get_unseen_messages", { limit: 1000 }))).sort(),
  "today in Los Angeles": async (call) => subjects(await inboxSince(call, midnight("2025-10-20"))).sort(),
  "clear 800 newsletters, then undo it": { cannot: "it has no move, and deletes for good, one mail a call" },
};
