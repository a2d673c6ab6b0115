import type { Changed } from "../../backend/inbox.ts";
import { isAttachedFile } from "../../backend/matching.ts";
import type { Attachment, Message } from "../../backend/message.ts";
import { cleanLabel } from "../../context/label.ts";
import { type FileInput, mayHoldFiles } from "../../files/mod.ts";
import { attempt, hasCode, invalid, ToolError } from "../../support/errors.ts";
import { fileLabel } from "../../support/file_label.ts";
import type { ToolContext } from "../define_tool.ts";
import { lookInside } from "./inner_files.ts";
import { fetchFile, sizeOf } from "./reading.ts";

/** Leaves the call time for its other changes, before most clients give up. */
const LONGEST_MS = 30_000;
/** How much longer the files inside an attachment may take, once its mail has been begun. */
const GRACE_MS = 10_000;
const MAX_NAMED = 100;

const OUT_OF_TIME = new ToolError({
  code: "timeout",
  message: "One call has no time to save more.",
  fix: "Call again for the rest.",
  retryable: true,
});

/** A picture inside the HTML is a logo as a rule. One that is marked inline and never shown is a photo from a phone. */
function isWorthSaving(attachment: Attachment, { html = "" }: Message): boolean {
  if (!attachment.inline) return isAttachedFile(attachment);
  return !html.includes(`cid:${attachment.contentId}`) && !html.includes("data:image/");
}

/** The file's name, with an ending by which a program can open it. */
async function nameOf({ filename, contentType }: Attachment): Promise<string> {
  if (/\.\w{1,12}$/.test(filename)) return filename;
  const ending = (await import("nodemailer/lib/mime-funcs")).detectExtension(contentType);
  return ending === "bin" ? filename : `${filename || "attachment"}.${ending}`;
}

async function saveFilesOf(
  id: string,
  saved: Map<string, boolean>,
  endsAt: number,
  context: ToolContext,
): Promise<void> {
  const { inbox, time, saveDir, holding, warn } = context;
  const { saveFile } = await import("./save_dir.ts");
  const message = await inbox.get(id);
  if (message.cut === "files") {
    throw invalid(
      "Only the start of this mail can be fetched, so its files are not known.",
      "The user must save them.",
    );
  }
  const day = time.dateOf(Date.parse(message.at ?? "") || 0).toString();
  async function save(file: Attachment, { bytes }: FileInput): Promise<void> {
    const { name, isNew } = await saveFile(saveDir!, await nameOf(file), day, bytes);
    saved.set(name, isNew || (saved.get(name) ?? false));
  }
  for (const attachment of message.attachments.filter((one) => isWorthSaving(one, message))) {
    const content = await fetchFile(message, attachment, context);
    await save(attachment, content);
    if (!mayHoldFiles(attachment)) continue;
    const { files, notes } = await lookInside(message, attachment, context, content);
    if (notes.length > 0 || files.some(({ refusal }) => refusal)) {
      warn(`${fileLabel(attachment.filename)} was saved, but not every file in it could be unpacked.`);
    }
    for (const file of files.filter((one) => !one.refusal && isAttachedFile(one))) {
      if (performance.now() > endsAt + GRACE_MS) throw OUT_OF_TIME;
      using _room = await holding.reserve(sizeOf(file));
      await save(file, await fetchFile(message, file, context, [attachment, content]));
    }
  }
}

/** Saves each mail's files, and gives their names. A mail is `marked` only when all of its files are there. */
export async function saveAttachments(
  ids: string[],
  context: ToolContext,
): Promise<{ rows: Changed[]; saved: string[] }> {
  const { saveDir, warn, progress, signal } = context;
  const endsAt = performance.now() + LONGEST_MS;
  const isOneAccount = !context.outbound.forAccount({}).account;
  const saved = new Map<string, boolean>();
  const rows: Changed[] = [];
  let stop: ToolError | undefined;
  for (const id of ids) {
    signal.throwIfAborted();
    stop ??= performance.now() > endsAt ? OUT_OF_TIME : undefined;
    const error = stop ?? await attempt(saveFilesOf(id, saved, endsAt, context));
    rows.push(error ? { id, outcome: stop ? "skipped" : "failed", error: error.details } : { id, outcome: "marked" });
    const endsAll = isOneAccount && hasCode(error, "unauthorized", "rate_limited", "network_error");
    if (endsAll || hasCode(error, "internal_error")) stop = error as ToolError;
    progress(rows.length, ids.length, "Saving attachments");
  }
  const known = [...saved.values()].filter((isNew) => !isNew).length;
  const cut = saved.size > MAX_NAMED ? ` Only the first ${MAX_NAMED} are named.` : "";
  warn(
    `${saved.size - known} files were written to ${saveDir}${
      known > 0 ? `, and ${known} were there already` : ""
    }.${cut}`,
  );
  return { rows, saved: [...saved.keys()].slice(0, MAX_NAMED).map((name) => cleanLabel(name, 255)) };
}
