import type { Delivery, OutgoingFile, OutgoingMail } from "../../../backend/sending.ts";
import { attempt, invalid, ToolError } from "../../../support/errors.ts";
import type { Requester } from "../request.ts";
import { entity, list, objects, path, text, texts, type Wire } from "../wire.ts";
import { formatAll, reachOf, requireWholeAddresses } from "./addresses.ts";
import { requireSendableFiles, upload } from "./files.ts";
import { sameSet, sameText } from "./likeness.ts";
import { requireOnlyBasicFields } from "./limits.ts";
import { fromMailbox, mailboxOf, type ReloopCall } from "./plan.ts";
import { threadIdOf } from "./reply.ts";

const DRAFTS = "/api/inbox/v1/drafts";

function saysTheSame(draft: Wire, mail: OutgoingMail): boolean {
  // Older installs do not keep what a draft answers.
  const answersTheSame = !("inReplyToMessageId" in draft) || text(draft.inReplyToMessageId) === mail.inReplyTo;
  return answersTheSame &&
    (["to", "cc", "bcc"] as const).every((field) => sameSet(texts(draft[field]).map(reachOf), mail[field])) &&
    (["subject", "text", "html"] as const).every((field) => sameText(text(draft[field]), mail[field]));
}

/** Two files can share a name and a size, so the bytes are compared too where Reloop gives them back. */
async function holdsFile(request: Requester, references: Wire[], file: OutgoingFile): Promise<boolean> {
  for (const { filename, size, path } of references) {
    if (filename !== file.filename || Number(size) !== file.bytes.length) continue;
    const query = { path: text(path) };
    const stored = await attempt(request({ path: "/api/upload/v1/files/content", query, readBytes: (bytes) => bytes }));
    if (stored instanceof ToolError || file.bytes.every((byte, index) => byte === stored[index])) return true;
  }
  return false;
}

async function findDraft(request: Requester, mailboxId: string, mail: OutgoingMail): Promise<Wire | undefined> {
  const { attachments: files = [] } = mail;
  const drafts = await request({ path: DRAFTS, query: { mailboxId }, read: (body) => list(body, "a list of drafts") });
  for (const draft of objects(drafts)) {
    const references = objects(draft.attachments);
    if (references.length !== files.length || !saysTheSame(draft, mail)) continue;
    if ((await Promise.all(files.map((file) => holdsFile(request, references, file)))).every(Boolean)) return draft;
  }
  return undefined;
}

/** A draft holds references only, so even a text file is uploaded. */
async function referencesTo(files: OutgoingFile[], request: Requester): Promise<Wire[]> {
  const references: Wire[] = [];
  for (const file of files) {
    const { id, path, url = "" } = await upload(request, file);
    const { filename, contentType, bytes } = file;
    references.push({ id, path, url, filename, content_type: contentType, size: String(bytes.length) });
  }
  return references;
}

async function createDraft(mailboxId: string, mail: OutgoingMail, context: ReloopCall): Promise<Wire> {
  const { request } = context;
  const { to, cc, bcc, subject, text, html, inReplyTo, attachments = [] } = mail;
  const answered = inReplyTo
    ? { kind: "reply", inReplyToMessageId: inReplyTo, threadId: await threadIdOf(inReplyTo, context) }
    : {};
  const addressed = { to: formatAll(to), cc: formatAll(cc), bcc: formatAll(bcc) };
  const references = await referencesTo(attachments, request);
  return request({
    method: "POST",
    path: DRAFTS,
    body: { mailboxId, ...addressed, subject, text, html, attachments: references, ...answered },
    howToCheck: "look for it with read_mailbox (folder drafts). Saving it again makes no second draft.",
    read: (body) => entity(body, "a draft"),
  });
}

/** Saves a draft unless Drafts holds the same one. Nothing is remembered, so that holds after a restart too. */
export async function saveDraft(asked: OutgoingMail, context: ReloopCall): Promise<Delivery> {
  const { attachments = [] } = asked;
  requireOnlyBasicFields(asked, "draft");
  requireWholeAddresses(asked);
  requireSendableFiles(attachments);
  const mailbox = await mailboxOf(asked, context);
  if (!mailbox) {
    throw invalid(
      `A draft is kept in a mailbox, and from is not one: ${asked.from.address}.`,
      "Use an address from list_mailboxes as from, or make this one a mailbox with create_mailbox.",
    );
  }
  const mail = fromMailbox(asked, mailbox, context);
  const earlier = await findDraft(context.request, mailbox.id, mail);
  const draft = earlier ?? await createDraft(mailbox.id, mail, context);
  if (mail.inReplyTo && !text(draft.threadId) && !text(draft.inReplyToMessageId)) {
    context.call.warn("This older Reloop does not link a draft to the mail that it answers, so it stands alone.");
  }
  if (attachments.some(({ contentId }) => contentId)) {
    context.call.warn("A draft cannot show pictures inside its HTML, so they are ordinary attachments.");
  }
  const receipt = { id: text(draft.id), status: "draft", timestamp: text(draft.createdAt) };
  return { receipt, replayed: earlier !== undefined };
}

/** The mail that a draft answers. Older installs do not keep that, and a forward names the mail that it holds. */
export async function tiesOfDraft(id: string, { request }: ReloopCall): Promise<Pick<OutgoingMail, "inReplyTo">> {
  const draft = await request({ path: path`/api/inbox/v1/drafts/${id}`, read: (body) => entity(body, "a draft") });
  return { inReplyTo: draft.kind === "forward" ? undefined : text(draft.inReplyToMessageId) };
}
