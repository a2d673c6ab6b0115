import type { FileLabel } from "./types.ts";

/** The largest part that is fetched for the body. Outlook's invitations, with their time zones, are about 5 kB. */
const MAX_INSERT_BYTES = 256 * 1024;

const CALENDAR_TYPE = /^\s*(?:text\/(?:x-v)?calendar|application\/ics)\s*(?:;|$)/i;
const REPORT_TYPE = /^\s*message\/(?:global-)?delivery-status\s*(?:;|$)/i;
/** SVG is left out, since it is markup with text in it. */
const MEDIA_TYPE = /^\s*(?:image\/(?!svg)|audio\/|video\/)/i;
const MEDIA_NAME = /\.(?:png|jpe?g|gif|webp|bmp|tiff?|hei[cf]|avif|ico|mp[34]|m4[av]|wav|ogg|opus|mov|webm|avi)$/i;
const VAGUE_TYPE = /^\s*(?:application\/octet-stream\s*)?(?:;|$)/i;
const EXTENSION = /\.[a-z]\w{1,4}$/i;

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

/** False where the label shows a picture, sound or video. A type and a name that disagree show nothing. */
export function mayHoldText({ filename, contentType }: FileLabel): boolean {
  if (MEDIA_NAME.test(filename)) return !MEDIA_TYPE.test(contentType) && !VAGUE_TYPE.test(contentType);
  return !MEDIA_TYPE.test(contentType) || EXTENSION.test(filename);
}
