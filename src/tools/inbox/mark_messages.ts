import { z } from "zod";
import { hasCode, invalid, ToolError } from "../../support/errors.ts";
import { runBatch, Skipped, summarize } from "../../support/batch.ts";
import { defineTool, type ToolContext } from "../define_tool.ts";
import { reference } from "../fields.ts";

/** Reloop keeps a thread's flag apart from its messages'. A thread is read once all its received mail is. */
async function syncThreads(marked: string[], read: boolean, context: ToolContext): Promise<void> {
  const { inbox } = context;
  const handled = new Set<string>();
  const sync = async (id: string): Promise<boolean> => {
    if (handled.has(id)) return true;
    const thread = await inbox.threadOf(id);
    if (!thread || handled.has(id)) return thread !== undefined;
    for (const message of thread.messages) handled.add(message.id);
    const unread = !read || thread.messages.some((message) => message.unread && !marked.includes(message.id));
    if (thread.unread !== unread) await inbox.markThread(thread.id, !unread);
    return true;
  };
  const outcomes = await runBatch(marked, sync, context);
  const behind = outcomes.filter((outcome) => outcome !== true).length;
  if (behind > 0) context.warn(`For ${behind} of these mails the thread's own read flag could not be updated.`);
}

export const markMessages = defineTool({
  name: "mark_messages",
  title: "Mark messages",
  toolset: "inbox",
  hints: { readOnly: false, destructive: false, idempotent: true, openWorld: false },
  description: "Sets the read, starred or spam flag of up to 100 received mails from read_mailbox. Reading and " +
    "replying mark nothing, so call this once a mail is dealt with. Each id gets its own outcome.",
  input: z.strictObject({
    ids: z.array(reference).min(1).max(100),
    read: z.boolean().optional(),
    starred: z.boolean().optional(),
    spam: z.boolean().optional(),
  }),
  output: z.object({
    results: z.array(z.object({
      id: z.string(),
      outcome: z.enum(["marked", "failed", "skipped"]),
      code: z.string().optional(),
      error: z.string().optional(),
    })),
  }),
  async run({ ids, ...flags }, context) {
    if (Object.keys(flags).length === 0) throw invalid("There is nothing to set.", "Give read, starred or spam.");
    const distinct = [...new Set(ids)];
    const outcomes = await runBatch(
      distinct,
      async (id) => await context.inbox.mark(id, flags),
      context,
      "Marking mail",
    );
    const rejected = outcomes.find((outcome) => hasCode(outcome, "unauthorized"));
    if (rejected && !outcomes.includes(undefined)) throw rejected;
    const marked = distinct.filter((_id, index) => outcomes[index] === undefined);
    if (flags.read !== undefined) await syncThreads(marked, flags.read, context);
    return {
      results: distinct.map((id, index) => {
        const outcome = outcomes[index];
        if (outcome instanceof Skipped) return { id, outcome: "skipped" as const, code: outcome.because.details.code };
        if (outcome instanceof ToolError) return { id, outcome: "failed" as const, ...summarize(outcome) };
        return { id, outcome: "marked" as const };
      }),
    };
  },
});
