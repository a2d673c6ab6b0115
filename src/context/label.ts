import { cutEnd } from "../support/cut.ts";
import { type ErrorDetails, quote } from "../support/errors.ts";
import { removeInvisible } from "../support/unicode.ts";
import { disarmMarkers } from "./fence.ts";

/** Room for padding that cleaning will remove. */
const READ_AHEAD = 10_000;
const LONGEST_SENTENCE = 10_000;

/** Most ids, addresses, dates and names are this, and need no cleaning. */
const PLAIN = /^[\w@.:+-]+(?: [\w@.:+-]+)*$/;

/** A subject, name or file name as one short line, with nothing invisible, no marker and no Markdown image. */
export function cleanLabel(text: string, maxChars: number): string {
  if (text.length <= maxChars && PLAIN.test(text)) return text;
  const line = removeInvisible(text.slice(0, maxChars + READ_AHEAD)).replace(/\s+/g, " ").trim();
  return cutEnd(disarmMarkers(line).replaceAll("![", "! [").replace(/<(?=img\b)/gi, "["), maxChars);
}

/** A sentence of a warning or an error, which may quote a sender or a server, cleaned like a subject. */
export function cleanSentence(text: string): string {
  return cleanLabel(text, LONGEST_SENTENCE);
}

/** An error whose every sentence is clean. */
export function cleaned(details: ErrorDetails): ErrorDetails {
  const { message, why, fix } = details;
  return { ...details, message: cleanSentence(message), why: why && cleanSentence(why), fix: cleanSentence(fix) };
}

/** Plain data with every text in it cleaned like a subject, for records that anyone can fill in, such as a contact. */
export function cleanTexts<T>(data: T): T {
  if (typeof data === "string") return cleanSentence(data) as T;
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map(cleanTexts) as T;
  const clean: Record<string, unknown> = {};
  // Assigning to `__proto__` would make no field.
  for (const key in data) if (key !== "__proto__") clean[cleanSentence(key)] = cleanTexts(data[key]);
  return clean as T;
}

/** A folder's name for a sentence. Anyone who shares a folder can choose it. */
export function quoteFolder(name: string): string {
  return quote(cleanLabel(name, 60));
}
