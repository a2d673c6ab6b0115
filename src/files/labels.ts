import type { FileLabel } from "./types.ts";

/** The largest part that is fetched for the body. Outlook's invitations, with their time zones, are about 5 kB. */
const MAX_INSERT_BYTES = 256 * 1024;

const CALENDAR_TYPE = /^\s*(?:text\/(?:x-v)?calendar|application\/ics)\s*(?:;|$)/i;
const REPORT_TYPE = /^\s*message\/(?:global-)?delivery-status\s*(?:;|$)/i;

/** Whether the sender says that this is a calendar file. */
export function isInvitation({ filename, contentType }: FileLabel): boolean {
  return CALENDAR_TYPE.test(contentType) || /\.ics$/i.test(filename);
}

/** Whether the sender says that this is the part of a bounce that is written for programs. */
export function isDeliveryReport({ contentType }: FileLabel): boolean {
  return REPORT_TYPE.test(contentType);
}

/** Whether an attachment is a small part that belongs in the body. */
export function isInsert(label: FileLabel & { size?: number }): boolean {
  return (isInvitation(label) || isDeliveryReport(label)) && (label.size ?? 0) <= MAX_INSERT_BYTES;
}
