// deno-lint-ignore-file no-explicit-any
// What a person asks about a whole mailbox: the true answer from the generated mail, and how Postern is asked.
import { JOSE, type Mail } from "../support/year_of_mail.ts";

export type Call = (name: string, input: object) => Promise<any>;

export interface Job {
  /** The most that Postern may take. */
  calls: number;
  tokens?: number;
  truth(mails: Mail[]): unknown;
  /** `mails` is only for what the person has in front of them, such as the mail whose thread they want. */
  ask(call: Call, mails: Mail[]): Promise<unknown>;
}

export const ZONE = "America/Los_Angeles";
/** Midnight in that zone, which is seven hours behind UTC on all these dates. */
export const midnight = (date: string) => Date.parse(`${date}T07:00:00Z`);
export const LATELY = "2025-08-15";

const newestFirst = (mails: Mail[]) => mails.toSorted((one, other) => other.at - one.at);
const subjects = (mails: { subject: string }[]) => mails.map(({ subject }) => subject);
const sorted = (mails: { subject: string }[]) => subjects(mails).sort();
const brief = async (call: Call, filter: object) =>
  sorted((await call("read_mailbox", { view: "brief", ...filter })).messages);

function lastOfTheirTalks(mails: Mail[]) {
  const talks = Map.groupBy(mails.filter(({ kind }) => kind === "talk"), ({ conversation }) => conversation);
  return [...talks.values()].map((talk) => newestFirst(talk)[0]!).filter(({ at }) => at >= midnight(LATELY));
}

export const JOBS: Record<string, Job> = {
  "total last quarter's receipts": {
    calls: 1,
    truth: (mails) =>
      mails.filter(({ at }) => at >= midnight("2025-07-01") && at < midnight("2025-10-01")).reduce(
        (sum, { cents = 0 }) => sum + cents,
        0,
      ),
    async ask(call) {
      const found = await brief(call, { search: "receipt", since: "2025-07-01", until: "2025-09-30" });
      return found.reduce((sum, subject) => sum + Math.round(100 * Number(subject.split("$")[1])), 0);
    },
  },
  "the newest mail, after filing": {
    calls: 1,
    truth: (mails) => subjects(newestFirst(mails.filter(({ folder }) => folder === "INBOX")).slice(0, 10)),
    ask: async (call) => subjects((await call("read_mailbox", {})).messages),
  },
  "a thread whose replies were filed": {
    // One to find it, and one to read it.
    calls: 2,
    truth: (mails) =>
      newestFirst(mails.filter(({ conversation }) => conversation === 1)).map(({ body }) => body).reverse(),
    async ask(call, mails) {
      const { at, from } = newestFirst(mails.filter(({ conversation }) => conversation === 1))[0]!;
      const [since, until] = [at, at + 1000].map((time) => new Date(time).toISOString());
      const { messages: [{ threadId }] } = await call("read_mailbox", { from, since, until });
      return (await call("read_mailbox", { threadId })).messages.map(({ body }: any) => body.split("\n")[1]);
    },
  },
  "what I sent to someone": {
    calls: 1,
    truth: (mails) => sorted(mails.filter(({ to }) => to === "greta@cobalt.example")),
    ask: (call) => brief(call, { to: "Greta" }),
  },
  "the mail with contract.pdf": {
    calls: 1,
    truth: (mails) => sorted(mails.filter(({ file }) => file === "contract.pdf")),
    ask: (call) => brief(call, { search: "contract.pdf" }),
  },
  "mail from Jose Alvarez": {
    calls: 1,
    truth: (mails) => sorted(mails.filter(({ from }) => from === JOSE.address)),
    ask: (call) => brief(call, { from: "Jose Alvarez" }),
  },
  "starred mail": {
    calls: 1,
    truth: (mails) => sorted(mails.filter(({ flags }) => flags.includes("\\Flagged"))),
    ask: (call) => brief(call, { folder: "all", only: ["starred"] }),
  },
  "who has not answered me": {
    calls: 1,
    truth: (mails) => sorted(lastOfTheirTalks(mails).filter(({ folder }) => folder === "Sent")),
    ask: (call) => brief(call, { folder: "sent", only: ["unanswered"], since: LATELY }),
  },
  "who waits on me": {
    calls: 1,
    truth: (mails) => sorted(lastOfTheirTalks(mails).filter(({ folder }) => folder !== "Sent")),
    ask: (call) => brief(call, { folder: "all", only: ["unanswered", "people"], since: LATELY }),
  },
  "how many this month, and from whom": {
    calls: 1,
    tokens: 1500,
    truth(mails) {
      const month = mails.filter(({ at }) => at >= midnight("2025-10-01"));
      return [
        month.length,
        Object.fromEntries([...Map.groupBy(month, ({ from }) => from)].map(([from, { length }]) => [from, length])),
      ];
    },
    async ask(call) {
      const { total, senders } = await call("read_mailbox", { folder: "all", view: "senders", since: "2025-10-01" });
      return [
        total,
        Object.fromEntries(senders.map(({ from, count }: any) => [/[^<\s]+@[^>]+/.exec(from)![0], count])),
      ];
    },
  },
  "triage 136 unread": {
    calls: 2,
    tokens: 6000,
    truth: (mails) => sorted(mails.filter(({ folder, flags }) => folder === "INBOX" && !flags.includes("\\Seen"))),
    async ask(call) {
      const rows = [];
      let cursor;
      do {
        const page: any = await call("read_mailbox", { view: "brief", unreadOnly: true, cursor });
        rows.push(...page.messages);
        cursor = page.nextCursor;
      } while (cursor);
      return sorted(rows);
    },
  },
  "today in Los Angeles": {
    calls: 1,
    truth: (mails) => sorted(mails.filter(({ folder, at }) => folder === "INBOX" && at >= midnight("2025-10-20"))),
    ask: (call) => brief(call, { since: "2025-10-20", until: "2025-10-20" }),
  },
  "clear 800 newsletters, then undo it": {
    calls: 3,
    tokens: 3000,
    truth: (mails) => Array(2).fill(mails.filter(({ kind }) => kind === "newsletter").length),
    async ask(call) {
      const { selection } = await call("read_mailbox", { view: "senders", only: ["lists"] });
      const cleared = await call("mark_messages", { selection, moveTo: "trash", read: true });
      return [cleared.changed, (await call("mark_messages", { undo: cleared.undo })).changed];
    },
  },
};
