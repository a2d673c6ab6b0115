import { isDeliveryReport, isInvitation } from "../support/file_label.ts";
import type { FileLabel } from "./types.ts";

/** The largest part that is fetched for the body. Outlook's invitations, with their time zones, are about 5 kB. */
const MAX_INSERT_BYTES = 256 * 1024;

/** Whether an attachment is a small part that belongs in the body. */
export function isInsert(label: FileLabel & { size?: number }): boolean {
  return (isInvitation(label) || isDeliveryReport(label)) && (label.size ?? 0) <= MAX_INSERT_BYTES;
}
