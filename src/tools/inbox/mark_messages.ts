import { z } from "zod";
import { summarize } from "../../backend/batch.ts";
import type { Changed, MessageChange } from "../../backend/inbox.ts";
import { cleaned, quoteFolder } from "../../context/label.ts";
import { invalid, quote, ToolError } from "../../support/errors.ts";
import { defineTool, type ToolContext } from "../define_tool.ts";
import { folderName, reference } from "../fields.ts";
import type { Kept } from "../handles.ts";
import { saveAttachments } from "./saving.ts";

/** A change to a selection names this many of its failures. */
const MAX_FAILURES = 20;
const MAX_NAMED = 5;

const row = z.object({
  id: z.string(),
  outcome: z.enum(["marked", "failed", "skipped"]),
  newId: z.string().optional(),
  code: z.string().optional(),
  error: z.string().optional(),
});

const input = z.strictObject({
  ids: z.array(reference).min(1).max(100).optional(),
  selection: reference.optional().describe("In place of ids: every mail that read_mailbox matched, shown or not."),
  undo: reference.optional().describe("Alone: the undo of an earlier result, to put folders and flags back."),
  read: z.boolean().optional(),
  starred: z.boolean().optional(),
  spam: z.boolean().optional(),
  moveTo: folderName.optional()
    .describe("inbox, archive, trash, or a folder's name. trash also discards a draft or cancels a scheduled mail."),
  createFolder: z.boolean().optional().describe("Make moveTo if there is no such folder."),
  saveAttachments: z.boolean().optional().describe("Write each mail's files to the user's folder for them."),
});

const output = z.object({
  changed: z.number().optional(),
  results: z.array(row).optional(),
  saved: z.array(z.string()).optional(),
  undo: z.string().optional(),
  selection: z.string().optional(),
});
type Output = z.infer<typeof output>;

function rowOf({ id, outcome, newId, error }: Changed): z.infer<typeof row> {
  if (!error) return { id, outcome, newId };
  return outcome === "skipped"
    ? { id, outcome, code: error.code }
    : { id, outcome, ...summarize({ details: cleaned(error) }) };
}

async function recall<K extends keyof Kept>(kind: K, handle: string, { handles }: ToolContext): Promise<Kept[K]> {
  const kept = await handles.find(kind, handle);
  if (kept) return kept;
  throw new ToolError({
    code: "not_found",
    message: `There is no ${kind} ${quote(handle)}. Nothing was changed.`,
    why: "It has expired, or was made by a Postern process that this one shares no state folder with.",
    fix: kind === "undo"
      ? "Find the mail with read_mailbox, and move it back."
      : "Make the same read_mailbox call again for a new one.",
  });
}

/** A change, and whether each mail's files are saved first. */
type Work = MessageChange & { saveAttachments?: boolean };

function changesMail({ read, starred, spam, moveTo }: MessageChange): boolean {
  return [read, starred, spam, moveTo].some((value) => value !== undefined);
}

/** A mail whose files could not be saved is not changed, so that it is still found where it was. */
async function carryOut(
  ids: string[],
  { saveAttachments: saves, ...change }: Work,
  chosenAt: number | undefined,
  context: ToolContext,
): Promise<{ changed: Changed[]; saved?: string[] }> {
  if (!saves) return { changed: await context.inbox.change(ids, change, chosenAt) };
  const { rows, saved } = await saveAttachments(ids, context);
  const done = rows.filter(({ error }) => !error).map(({ id }) => id);
  const changed = changesMail(change) && done.length > 0 ? await context.inbox.change(done, change, chosenAt) : [];
  const byId = new Map(changed.map((row) => [row.id, row]));
  return { changed: rows.map((row) => byId.get(row.id) ?? row), saved };
}

function requireChange(change: Work): void {
  if (change.createFolder && !change.moveTo) {
    throw invalid("createFolder goes with moveTo.", "Give the folder's name as moveTo.");
  }
  if (!changesMail(change) && !change.saveAttachments) {
    throw invalid("There is nothing to set.", "Give read, starred, spam or moveTo.");
  }
  if (change.moveTo === "sent" || change.moveTo === "drafts") {
    throw invalid("Mail cannot be moved into Sent or Drafts.", "Give inbox, archive, trash or another folder.");
  }
}

/** Warns of all that the rows do not say, and gives the handle that puts the mails back. */
async function conclude(changed: Changed[], { handles, warn }: ToolContext): Promise<string | undefined> {
  const rejection = changed.find(({ error }) => error?.code === "unauthorized")?.error;
  if (rejection && !changed.some(({ outcome }) => outcome === "marked")) throw new ToolError(rejection);
  const ours = changed.filter(({ outcome, error }) => outcome === "skipped" && !error).length;
  if (ours > 0) warn(`${ours} of these mails are the user's own, and stay in Sent or Drafts.`);
  const lost = changed.filter(({ isLost }) => isLost).length;
  if (lost > 0) {
    warn(
      `The server did not say where it put ${lost} of the mails, so undo leaves them out. Use read_mailbox for their new ids.`,
    );
  }

  const inDoubt = changed.filter(({ isInDoubt }) => isInDoubt).length;
  if (inDoubt > 0) {
    warn(`The server was lost while it moved ${inDoubt} mails, so they may have moved. undo covers them.`);
  }
  const flagged =
    changed.filter(({ outcome, before, isInDoubt }) => outcome === "failed" && before && !isInDoubt).length;
  if (flagged > 0) warn(`${flagged} mails that could not be moved did get their flags.`);

  const alike = Map.groupBy(changed.filter(({ before }) => before), ({ before }) => JSON.stringify(before));
  const groups = [...alike.values()].map((rows) => ({
    ids: rows.map(({ id, newId = id }) => newId),
    before: rows[0]!.before!,
  }));
  return groups.length > 0 ? await handles.keep("undo", { groups, at: Date.now() }) : undefined;
}

/** The result for many mails: a count, the first failures, and exactly how far it got. */
function inBulk(changed: Changed[], { warn }: ToolContext): Output {
  const done = changed.filter(({ outcome }) => outcome === "marked").length;
  const failed = changed.filter(({ outcome, isInDoubt }) => outcome === "failed" && !isInDoubt);
  const inDoubt = changed.filter(({ isInDoubt }) => isInDoubt).length;
  const untried = changed.filter(({ outcome, error }) => outcome === "skipped" && error).length;
  if (failed.length + inDoubt + untried > 0) {
    const listed = failed.length > MAX_FAILURES ? ` Only the first ${MAX_FAILURES} failures are listed.` : "";
    const perhaps = inDoubt > 0 ? ` ${inDoubt} may have been,` : "";
    warn(
      `Of ${changed.length} mails, ${done} were changed,${perhaps} ${failed.length} failed and ${untried} were not tried.${listed}`,
    );
  }
  return { changed: done, results: failed.length > 0 ? failed.slice(0, MAX_FAILURES).map(rowOf) : undefined };
}

async function changeSelection(handle: string, change: Work, context: ToolContext): Promise<Output> {
  const { inbox, handles, warn } = context;
  const { set, at, isPartial } = await recall("selection", handle, context);
  if (isPartial) warn("The selection holds only the mail that had been found by then, so more may match.");
  const { changed, saved } = await carryOut(await inbox.idsIn(set, at), change, at, context);
  const sources = new Set(changed.flatMap(({ before }) => before?.folder ?? []));
  if (sources.size > 1) {
    const named = [...sources].slice(0, MAX_NAMED).map((folder) => quoteFolder(folder)).join(", ");
    warn(`The mail was taken from ${sources.size} folders${sources.size > MAX_NAMED ? ", such as" : ":"} ${named}.`);
  }
  const result = { ...inBulk(changed, context), saved, undo: await conclude(changed, context) };
  const left = changed.filter(({ error }) => error && error.code !== "not_found" && error.code !== "conflict").map((
    { id },
  ) => id);
  if (left.length === 0) return result;
  warn("The new selection holds the mails that are left to do.");
  return { ...result, selection: await handles.keep("selection", { set: left, at }) };
}

async function undoChange(handle: string, context: ToolContext): Promise<Output> {
  const { groups, at } = await recall("undo", handle, context);
  const changed = await context.inbox.restore(groups, at);
  if (changed.some(({ newId }) => newId)) context.warn("Mail that was moved back has new ids.");
  if (changed.some(({ error }) => error?.retryable)) context.warn("Give the same undo again for the rest.");
  return { ...inBulk(changed, context), undo: await conclude(changed, context) };
}

export const markMessages = defineTool({
  name: "mark_messages",
  title: "Mark messages",
  toolset: "inbox",
  hints: { readOnly: false, destructive: false, idempotent: true, openWorld: false },
  description:
    "Flags or files mail from read_mailbox: up to 100 ids, or a whole selection. Reading and replying mark " +
    "nothing as read, so call this once a mail is dealt with. Each id gets its own outcome; use its newId from then on.",
  input,
  tailor: ({ can, savesFiles }) => ({
    input: input.omit({ ...!can("folders") && { createFolder: true }, ...!savesFiles && { saveAttachments: true } }),
  }),
  output,
  async run({ ids, selection, undo, ...change }, context) {
    if ([ids, selection, undo].filter(Boolean).length !== 1) {
      throw invalid("Give exactly one of ids, selection and undo.", "Take ids or selection from read_mailbox.");
    }
    if (undo) {
      if (Object.keys(change).length > 0) {
        throw invalid("undo goes alone.", `Leave out ${Object.keys(change).join(" and ")}.`);
      }
      return await undoChange(undo, context);
    }
    requireChange(change);
    if (selection) return await changeSelection(selection, change, context);
    const { changed, saved } = await carryOut([...new Set(ids)], change, undefined, context);
    return { results: changed.map(rowOf), saved, undo: await conclude(changed, context) };
  },
});
