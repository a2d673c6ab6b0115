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
const SAMPLE_BYTES = 32 * 1024;
/** A server with a text index leaves some words out of it, so it gets several tries. */
const SAMPLE_WORDS = 3;
/** A word that any tokenizer takes whole: it is no part of an address, a number or an entity. */
const WHOLE_WORD = /(?<=^|[\s>，。])\p{L}{4,20}(?=[.,!?:]?[\s<]|[，。])/gu;

/** A few words that a reader of these mails sees. Those in ASCII are preferred, since some servers refuse any other. */
function wordsIn(bodies: Body[], isWanted: (word: string) => boolean): string[] {
  const some = (script: RegExp): string[] =>
    bodies.values().flatMap((body) =>
      new Set((body.text || body.html || "").match(WHOLE_WORD)).values()
        .filter((word) => script.test(word) && isWanted(word)).take(10 * SAMPLE_WORDS)
        .filter((word) => bodyHas(body, word))
    ).take(SAMPLE_WORDS).toArray();
  const plain = some(/^[a-z]+$/i);
  return plain.length > 0 ? plain : some(/./);
}

/** Whether the server finds words that some of its mails have. Undefined if they have none to try. */
async function finds(
  connection: Connection,
  source: Source,
  uids: number[],
  which: "any words" | "words that their encoding hides",
): Promise<boolean | undefined> {
  const sample = uids.slice(-MAILS.read);
  const read = (some: number[]): Promise<Body[]> => readBodies(connection, source, some, SAMPLE_BYTES);
  const bodies = (await unlessUnsupported(aroundDamage(connection, "text", sample, read)))?.fetched ?? [];
  const stored = Buffer.concat(bodies.flatMap(({ stored }) => stored)).toString().toLowerCase();
  const words = wordsIn(bodies, (word) => which === "any words" || !stored.includes(word.toLowerCase()));
  const hits = words.length > 0 ? await unlessUnsupported(searchBodies(connection, sample, words)) : undefined;
  return hits && hits.length > 0;
}

/** What one server has been seen to do. A control is run only once an answer gives cause, and not again once it has told. */
export class SearchControls {
  #canMiss?: boolean;
  #canFind?: boolean;
  #decodes?: boolean;

  /** Whether an answer about mails of the open folder means anything. QQ finds every mail, and 163 none. */
  async isMeant(connection: Connection, source: Source, hits: number[], misses: number[]): Promise<boolean> {
    const hasHits = async (uids: number[], ...words: string[]): Promise<boolean> =>
      (await searchBodies(connection, uids.slice(-MAILS.searched), words)).length > 0;
    if (hits.length > 0) this.#canFind = true;
    // A mail that has just been removed is a miss on any server.
    if (hits.length > misses.length) this.#canMiss ??= !await hasHits(hits, crypto.randomUUID().replaceAll("-", ""));
    // Nearly any text has a vowel, which spares the reading of mail. A server that finds only whole words misses it.
    this.#canFind ??= await hasHits(misses, "e", "a", "o") || await finds(connection, source, misses, "any words");
    return this.#canFind === true && this.#canMiss !== false;
  }

  /** Whether the server is known to decode text before it searches, going by encoded mails. Proton Bridge does not. */
  async decodes(connection: Connection, source: Source, encoded: number[]): Promise<boolean> {
    this.#decodes ??= await finds(connection, source, encoded, "words that their encoding hides");
    return this.#decodes === true;
  }
}
