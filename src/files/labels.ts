import { isDeliveryReport, isInvitation } from "../support/file_label.ts";
import type { FileLabel } from "./types.ts";

/** The largest part that is fetched for the body. Outlook's invitations, with their time zones, are about 5 kB. */
const MAX_INSERT_BYTES = 256 * 1024;

/** Whether this is a whole mail in S/MIME, which has one type for mail that is encrypted and mail that is only signed. */
export function isSealedMail({ filename, contentType }: FileLabel): boolean {
  return /^smime\.p7m$/i.test(filename) || (/pkcs7-mime/i.test(contentType) && /^(?:unnamed)?$/.test(filename));
}

/** Whether an attachment is a small part that belongs in the body. */
export function isInsert(label: FileLabel & { size?: number }): boolean {
  return (isInvitation(label) || isDeliveryReport(label) || isSealedMail(label)) &&
    (label.size ?? 0) <= MAX_INSERT_BYTES;
}

const CONTAINER_TYPE =
  /^(?:message\/(?:rfc822|global)|application\/(?:(?:x-)?zip(?:-compressed)?|(?:vnd\.)?ms-(?:tnef|outlook)))\s*(?:;|$)/i;
const CONTAINER_NAME = /\.(?:zip|eml|msg|tnef)$|^win(?:mail)?\.dat$/i;
/** Some clients label any file by its first bytes, and these are zip archives too. */
const DOCUMENT_NAME = /\.(?:(?:doc|xls|ppt)[xm]|od[tsp])$/i;

/** Whether the sender says that this is a mail or an archive, which is worth fetching to list the files in it. */
export function mayHoldFiles(label: FileLabel): boolean {
  const { filename, contentType } = label;
  if (isSealedMail(label)) return true;
  return CONTAINER_NAME.test(filename) || (CONTAINER_TYPE.test(contentType) && !DOCUMENT_NAME.test(filename));
}
