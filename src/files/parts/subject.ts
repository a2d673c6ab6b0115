import libmime from "libmime";
import type { Email } from "postal-mime";

/** A mail's subject. postal-mime loses a character that is split between two padded words, which libmime joins. */
export function subjectOf({ subject = "", headers }: Email): string {
  if (!subject.includes("\ufffd")) return subject;
  const joined = libmime.decodeWords(headers.find(({ key }) => key === "subject")!.value);
  return joined.includes("\ufffd") ? subject : joined.replace(/[\r\n]+/g, " ");
}
