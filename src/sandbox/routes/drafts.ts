import { z } from "zod";
import { type DraftRow, newRow } from "../rows.ts";
import { byId, type Exchange, type Routes, valid } from "../wire.ts";

const addresses = z.array(z.string()).default([]);
const words = z.string().default("");
const reference = z.object({ id: words, filename: words, path: words, url: words, content_type: words, size: words });

const olderDraft = z.object({
  mailboxId: z.string(),
  to: addresses,
  cc: addresses,
  bcc: addresses,
  subject: words,
  text: words,
  html: words,
  attachments: z.array(reference).default([]),
});
const newerDraft = olderDraft.extend({
  kind: z.enum(["compose", "reply", "reply_all", "forward"]).default("compose"),
  threadId: z.string().nullable().default(null),
  inReplyToMessageId: z.string().nullable().default(null),
});

function create({ org, body, isNewer }: Exchange): DraftRow {
  const draft = { ...newRow("cdrft"), ...valid(isNewer ? newerDraft : olderDraft, body) };
  byId(org.mailboxes, draft.mailboxId, "Mailbox");
  org.drafts.push(draft);
  return draft;
}

function list({ org, query: { mailboxId, threadId, kind }, isNewer }: Exchange): DraftRow[] {
  return org.drafts.toReversed().filter((draft) =>
    (!mailboxId || draft.mailboxId === mailboxId) &&
    (!isNewer || ((!threadId || draft.threadId === threadId) && (!kind || draft.kind === kind)))
  );
}

export const draftRoutes: Routes = {
  "GET /api/inbox/v1/drafts": list,
  "POST /api/inbox/v1/drafts": create,
  "GET /api/inbox/v1/drafts/*": ({ org, params }) => byId(org.drafts, params[0], "Draft"),
  "DELETE /api/inbox/v1/drafts/*": ({ org, params }) => {
    const { id } = byId(org.drafts, params[0], "Draft");
    org.drafts = org.drafts.filter((draft) => draft.id !== id);
    return { success: true, id };
  },
};
