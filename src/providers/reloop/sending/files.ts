import { isUtf8 } from "node:buffer";
import { type OutgoingFile, SendError } from "../../../backend/sending.ts";
import { attempt, invalid, ToolError } from "../../../support/errors.ts";
import { fileLabel } from "../../../support/file_label.ts";
import type { Requester } from "../request.ts";
import { entity, text, type Wire } from "../wire.ts";

/** A file that Reloop holds. */
interface Upload {
  id: string;
  path: string;
  url?: string;
}

const MEGABYTE = 1024 * 1024;
/** What a self-hosted instance takes. A hosted plan's lower limit cannot be read, so Reloop refuses that itself. */
const MAX_TOTAL_BYTES = 10 * MEGABYTE;
const REFUSED_EXTENSIONS = new Set([
  ..."bat cmd com exe jar jnlp lnk msi msp pif scf url dmg img iso".split(" "),
  ..."bash fish js jse php pl ps1 ps2 psd1 psm1 py rb sh vbe vbs zsh hta htm html".split(" "),
  ..."doc docm ppt pptm xlam xls xlsm xltm".split(" "),
]);
const TEXT_TYPE = /^(?:text\/|message\/|application\/(?:[\w.-]+\+)?(?:json|xml)\b)/i;
/** The upload route takes few types by name. The recipient sees the type that the send names, not this one. */
const UPLOADED_AS_ITSELF = /^(?:image\/(?:jpeg|png|gif|webp|svg\+xml)|application\/pdf)(?=;|$)/;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Refuses files that Reloop would not send, before any of them is uploaded. */
export function requireSendableFiles(files: OutgoingFile[]): void {
  for (const { filename } of files) {
    if (!REFUSED_EXTENSIONS.has(/\.(\w+)$/.exec(filename.toLowerCase())?.[1] ?? "")) continue;
    throw invalid(
      `Reloop does not send ${fileLabel(filename)}: it refuses programs, scripts, HTML and old or macro Office files.`,
      "Leave that file out, or tell the user to share it another way.",
    );
  }
  const total = files.reduce((sum, { bytes }) => sum + bytes.length, 0);
  if (total <= MAX_TOTAL_BYTES) return;
  throw invalid(
    `The attachments are too large: ${(total / MEGABYTE).toFixed(1)} MB in all. ` +
      "Reloop takes 10 MB at most, and 1 or 5 MB on a hosted plan.",
    "Attach fewer or smaller files.",
  );
}

/** Stores a file in Reloop. That sends nothing, so any failure is `not_sent`. */
export async function upload(request: Requester, { filename, contentType, bytes }: OutgoingFile): Promise<Upload> {
  const type = UPLOADED_AS_ITSELF.exec(contentType.toLowerCase())?.[0] ?? "application/octet-stream";
  const form = new FormData();
  form.set("file", new File([bytes as Uint8Array<ArrayBuffer>], filename, { type }));
  const stored = await attempt(request({
    method: "POST",
    path: "/api/upload/v1/upload",
    form,
    uninterruptible: true,
    read: (body) => entity(body, "an uploaded file", "path"),
  }));
  if (!(stored instanceof ToolError)) return { id: stored.id, path: stored.path, url: text(stored.url) };
  const { details } = stored;
  const fix = /file type/i.test(details.message)
    ? "This older Reloop stores only images. Leave the file out, or ask the operator to update Reloop."
    : details.fix;
  const why = `${fileLabel(filename)} could not be uploaded, so nothing was sent or saved.`;
  throw new SendError({ ...details, why, fix }, "not_sent");
}

/** Whether the file is a string that Reloop will turn into the same bytes again. */
function canGoInline({ contentType, bytes }: OutgoingFile): boolean {
  return TEXT_TYPE.test(contentType) && bytes.length > 0 && !bytes.includes(0) && isUtf8(bytes);
}

/** The upload key of each file that cannot go inline, since Reloop does not decode base64. */
export async function uploadBinaries(request: Requester, files: OutgoingFile[]): Promise<(string | null)[]> {
  const paths: (string | null)[] = [];
  for (const file of files) paths.push(canGoInline(file) ? null : (await upload(request, file)).path);
  return paths;
}

/** The files as the sending routes take them, given what {@linkcode uploadBinaries} gave. */
export function attachmentsOf(files: OutgoingFile[], paths: (string | null)[]): Wire[] {
  return files.map((file, index) => ({
    filename: file.filename,
    content_type: file.contentType,
    content_id: file.contentId,
    ...paths[index] ? { path: paths[index] } : { content: decoder.decode(file.bytes) },
  }));
}
