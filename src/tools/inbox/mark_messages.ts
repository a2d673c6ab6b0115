import { z } from "zod";
import { summarize } from "../../backend/batch.ts";
import { invalid, ToolError } from "../../support/errors.ts";
import { defineTool } from "../define_tool.ts";
import { folderName, reference } from "../fields.ts";

export const markMessages = defineTool({
  name: "mark_messages",
  title: "Mark messages",
  toolset: "inbox",
  hints: { readOnly: false, destructive: false, idempotent: true, openWorld: false },
  description: "Flags or files up to 100 mails from read_mailbox. Reading and replying mark nothing as read, so call " +
    "this once a mail is dealt with. Each id gets its own outcome; use its newId from then on.",
  input: z.strictObject({
    ids: z.array(reference).min(1).max(100),
    read: z.boolean().optional(),
    starred: z.boolean().optional(),
    spam: z.boolean().optional(),
    moveTo: folderName.optional()
      .describe("inbox, archive, trash, or a folder's name. trash also discards a draft or cancels a scheduled mail."),
  }),
  output: z.object({
    results: z.array(z.object({
      id: z.string(),
      outcome: z.enum(["marked", "failed", "skipped"]),
      newId: z.string().optional(),
      code: z.string().optional(),
      error: z.string().optional(),
    })),
  }),
  async run({ ids, ...change }, context) {
    if (Object.keys(change).length === 0) {
      throw invalid("There is nothing to set.", "Give read, starred, spam or moveTo.");
    }
    if (change.moveTo === "sent" || change.moveTo === "drafts") {
      throw invalid("Mail cannot be moved into Sent or Drafts.", "Give inbox, archive, trash or another folder.");
    }
    const distinct = [...new Set(ids)];
    const changed = await context.inbox.change(distinct, change);
    const rejection = changed.find(({ error }) => error?.code === "unauthorized")?.error;
    if (rejection && !changed.some(({ outcome }) => outcome === "marked")) throw new ToolError(rejection);
    return {
      results: changed.map(({ error, ...row }) => {
        if (!error) return row;
        return row.outcome === "skipped" ? { ...row, code: error.code } : { ...row, ...summarize({ details: error }) };
      }),
    };
  },
});
