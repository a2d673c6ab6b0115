import type { OutgoingMail } from "../backend/sending.ts";
import { quote } from "../support/errors.ts";
import type { Concern, PassedOn } from "./types.ts";

/** Files that every program shows as plain text or data, whatever markup they hold. */
const PLAIN_FILE = /\.(?:txt|csv|tsv|log|json|ya?ml|ics|vcf)$/i;
/** A mail inside a mail can encode its HTML, out of sight of any check. */
const ENCLOSING_FILE = /\.(?:eml|mht|mhtml)$/i;
/** Clients fetch pictures that some headers name, and answer to addresses that others name. */
const LEADS_ELSEWHERE = /\/\/|\b(?:https?|mailto):|=\?/i;
/** Message-IDs can have slashes in them, and no client fetches one. */
const HOLDS_IDS = /^(?:in-reply-to|references)$/i;
/** A template may put a variable where a picture's URL goes, and Postern does not see the template. */
const IS_URL = /^[\s\p{Cc}]*(?:[/\\]{2}|https?:)/iu;

/**
 * Finds what the model wrote that could make a reader's mail client contact a server by itself. A picture's URL can
 * carry data to a stranger even when every recipient is known.
 */
export async function concernsAboutRemoteContent(
  mail: OutgoingMail,
  { original, written, files }: PassedOn,
): Promise<Concern[]> {
  const found = Object.entries(mail.headers ?? {}).filter(([name, value]) =>
    !HOLDS_IDS.test(name) && LEADS_ELSEWHERE.test(value)
  )
    .map(([name]) => `The header ${name}`);
  const markup: [place: string, text: string][] = [];
  // A note in HTML could switch on the original's style rules, so then the two are checked as one. What the model
  // wrote in a draft was checked when that was saved.
  const isOthers = original?.how === "draft" || (original?.how === "forwarded" && !written?.html);
  if (mail.html && !isOthers) markup.push(["Its HTML", mail.html]);
  for (const [name, value] of Object.entries(mail.template?.variables ?? {})) {
    const place = `The template variable ${name}`;
    if (IS_URL.test(String(value))) found.push(place);
    else markup.push([place, String(value)]);
  }
  for (const file of mail.attachments ?? []) {
    if (files.has(file) || PLAIN_FILE.test(file.filename)) continue;
    const place = `The file ${quote(file.filename)}`;
    if (ENCLOSING_FILE.test(file.filename)) found.push(place);
    else markup.push([place, new TextDecoder().decode(file.bytes)]);
  }
  if (markup.length > 0) {
    const { loadsRemoteContent } = await import("../mail/mod.ts");
    found.push(...markup.filter(([, text]) => loadsRemoteContent(text)).map(([place]) => place));
  }
  return found.map((place) => ({
    text: `${place} may load remote content, which can carry data to whoever runs that server.`,
    remedy: "Write the mail as text, or as simple HTML with no remote images, style sheets or fonts.",
    barsDraft: true,
  }));
}
