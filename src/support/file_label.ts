/**
 * Names a file in an error, where nothing says that a sender chose the words. A name with room for an instruction or
 * an address is given by its ending alone.
 */
export function fileLabel(filename: string): string {
  if (/^[\p{L}\p{N} ._()-]{1,30}$/u.test(filename)) return `"${filename}"`;
  return `"…${/\.\w{1,5}$/.exec(filename)?.[0] ?? ""}"`;
}

const CALENDAR_TYPE = /^\s*(?:text\/(?:x-v)?calendar|application\/ics)\s*(?:;|$)/i;
const REPORT_TYPE = /^\s*message\/(?:global-)?delivery-status\s*(?:;|$)/i;

/** Whether the sender says that this is a calendar file. */
export function isInvitation({ filename, contentType }: { filename: string; contentType: string }): boolean {
  return CALENDAR_TYPE.test(contentType) || /\.ics$/i.test(filename);
}

/** Whether the sender says that this is the part of a bounce that is written for programs. */
export function isDeliveryReport({ contentType }: { contentType: string }): boolean {
  return REPORT_TYPE.test(contentType);
}
