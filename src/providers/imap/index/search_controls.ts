// Learns how far a server's search of text can be believed, by asking it questions whose answers are known.
import { Buffer } from "node:buffer";
import { bodyHas } from "../../../backend/matching.ts";
import type { Source } from "../reading/outline.ts";
import type { Connection } from "../session/connection.ts";
import { aroundDamage } from "../session/damage.ts";
import { unlessUnsupported } from "../session/unsupported.ts";
import { type Body, readBodies, searchBodies } from "./bodies.ts";

/** How many mails a control goes through on the server, and how many it reads here. */
const MAILS = { searched: 20, read: 5 };
const SAMPLE_BYTES = 16 * 1024;
/** A server with a text index leaves some words out of it, so it gets several tries. */
const SAMPLE_WORDS = 3;
/** Words that any tokenizer takes whole. Those in ASCII are preferred, since some servers refuse any other. */
const WHOLE_WORDS = [/(?<=^|[\s>])[a-z]{4,20}(?=[.,!?:]?[\s<])/gi, /(?<=^|[\s>，。])\p{L}{2,20}(?=[\s<，。])/gu];
/** What an encoding leaves in stored text, surest first: an escaped byte, a line of base64, and a soft end of line. */
const ENCODED = [/[a-z]{3,20}=[0-9A-F]{2}|(?:=[0-9A-F]{2}){2,4}/g, /^[a-z0-9+/]{16,40}/gim, /[a-z]{1,20}=(?=\r\n)/gi];

/** A few matches of the first pattern that has any which are wanted. */
function someMatches(text: string, patterns: RegExp[], isWanted: (match: string) => boolean): string[] {
  return patterns.values()
    .map((pattern) => new Set(text.match(pattern)).values().take(100).filter(isWanted).take(SAMPLE_WORDS).toArray())
    .find((matches) => matches.length > 0) ?? [];
}

/** Words that a reader of the mail sees. */
function shownIn(body: Body): string[] {
  return someMatches(body.text || body.html || "", WHOLE_WORDS, (word) => bodyHas(body, word));
}

/** Pieces of the stored mail that are gone once it is decoded. */
function encodingIn({ stored, text, html }: Body): string[] {
  const decoded = `${text} ${html}`.toLowerCase();
  return someMatches(
    Buffer.concat(stored).toString("latin1"),
    ENCODED,
    (piece) => !decoded.includes(piece.toLowerCase()),
  );
}

/** Whether the server finds in one of these mails what `choose` takes from it. Undefined if none has any to try. */
async function finds(
  connection: Connection,
  source: Source,
  uids: number[],
  choose: (body: Body) => string[],
): Promise<boolean | undefined> {
  const read = (some: number[]): Promise<Body[]> => readBodies(connection, source, some, SAMPLE_BYTES);
  const sample = await unlessUnsupported(aroundDamage(connection, "text", uids.slice(-MAILS.read), read));
  // The oldest is taken, since the newest may not have reached the server's text index yet.
  const body = sample?.fetched.find((body) => choose(body).length > 0);
  const hits = body && await unlessUnsupported(searchBodies(connection, [body.uid], choose(body)));
  return hits && hits.length > 0;
}

/** What one server has been seen to do. A control is run only once an answer gives cause, and not again once it has told. */
export class SearchControls {
  #canMiss?: boolean;
  #canFind?: boolean;
  #findsEncoding?: boolean;

  /** Whether an answer about mails of the open folder means anything. QQ finds every mail, and 163 none. */
  async isMeant(connection: Connection, source: Source, hits: number[], misses: number[]): Promise<boolean> {
    const hasHits = async (uids: number[], ...words: string[]): Promise<boolean> =>
      (await searchBodies(connection, uids.slice(-MAILS.searched), words)).length > 0;
    if (hits.length > 0) this.#canFind = true;
    // A mail that has just been removed is a miss on any server.
    if (hits.length > misses.length) this.#canMiss ??= !await hasHits(hits, crypto.randomUUID().replaceAll("-", ""));
    // Nearly any text has a vowel, which spares the reading of mail. A server that finds only whole words misses it.
    this.#canFind ??= await hasHits(misses, "e", "a", "o") || await finds(connection, source, misses, shownIn);
    return this.#canFind === true && this.#canMiss !== false;
  }

  /** Whether the server is known to decode text before it searches, going by encoded mails. Proton Bridge does not. */
  async decodes(connection: Connection, source: Source, encoded: number[]): Promise<boolean> {
    this.#findsEncoding ??= await finds(connection, source, encoded, encodingIn);
    return this.#findsEncoding === false;
  }
}
