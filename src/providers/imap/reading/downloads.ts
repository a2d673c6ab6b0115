// Fetches attachments: a large one in pieces, and many small ones together.
import type { Buffer } from "node:buffer";
import type { FetchMessageObject as Row, FetchQueryObject } from "imapflow";
import { layoutOf, leavesOf, type Part, sectionOf } from "../../../files/parts/layout.ts";
import { INSIDE, unwrapped } from "../../../files/parts/unwrap.ts";
import { withoutUuencoding } from "../../../files/parts/uuencoded.ts";
import { namedCharset } from "../../../files/text.ts";
import { invalid, type ToolError } from "../../../support/errors.ts";
import type { ImapCall } from "../context.ts";
import { noSuchMail, openId } from "../ids.ts";
import { MAX_PART_BYTES } from "../session/client.ts";
import type { Place } from "../session/folders.ts";
import { FileDecoder } from "./file_decoder.ts";
import { structureOf } from "./parts.ts";

/** How much one command fetches. imapflow holds it twice, and every other call waits for it. */
const PIECE_BYTES = { least: 128 * 1024, first: 1024 * 1024, most: 4 * 1024 * 1024 };
const PIECE_MS = 1000;
/** Keeps a command line under the 8 kB that servers are asked to accept. */
const MAX_COMMAND_LENGTH = 7000;

interface Mail {
  id: string;
  place: Place;
  uid: number;
  files: Part[];
  /** Its text too, in which a file can lie. */
  parts: Part[];
}

function tooLarge(): ToolError {
  const message = `This attachment takes more than ${MAX_PART_BYTES / 1024 / 1024} MB, and is not fetched.`;
  return invalid(message, "Tell the user, who can open it in their mail program.");
}

interface Last {
  mail: Mail;
  /** Those of its files that came along, by section and still encoded. */
  ahead?: Row["bodyParts"];
  /** The part that was last opened for a file inside it. */
  opened?: { section: string; parts: Part[] };
}

/** One call's downloads. Beside the files that it has given, it holds no more than one piece and one opened part. */
export class Downloads {
  #pieceBytes = PIECE_BYTES.first;
  /** The mail of the last download. */
  #last?: Last;

  constructor(private readonly context: ImapCall) {}

  /** The bytes of one of a mail's files. */
  async file(id: string, section: string): Promise<{ bytes: Uint8Array; charset?: string }> {
    const isFurther = this.#last?.mail.id === id;
    const last = this.#last = isFurther ? this.#last! : { mail: await this.#mail(id) };
    const file = section.includes(INSIDE)
      ? await this.#inside(last, section)
      : await this.#part(last, section, isFurther);
    return { bytes: file.content!, charset: namedCharset(file.parameters?.charset) };
  }

  /** A file of which the server knows nothing, such as one in a signed mail. */
  async #inside(last: Last, section: string): Promise<Part> {
    const outer = section.slice(0, section.indexOf(INSIDE));
    const { parts } = last.opened = last.opened?.section === outer
      ? last.opened
      : { section: outer, parts: leavesOf(await unwrapped(await this.#part(last, outer, false))) };
    const file = parts.find((part) => sectionOf(part) === section);
    if (!file?.content) throw noSuchMail(last.mail.id);
    // A reader may free the buffer that it is given.
    return { ...file, content: new Uint8Array(file.content) };
  }

  async #part(last: Last, section: string, isFurther: boolean): Promise<Part> {
    const { mail } = last;
    const node = mail.parts.find((part) => sectionOf(part) === section);
    if (!node) throw noSuchMail(mail.id);
    if ((node.size ?? 0) > MAX_PART_BYTES) throw tooLarge();
    // Who asks for a second file of a mail is most likely forwarding it, and will ask for the rest in order.
    if (isFurther && !last.ahead?.has(section)) {
      const bodyParts = this.#fitting(mail.files.slice(mail.files.indexOf(node)));
      last.ahead = bodyParts.length > 1 ? await this.#fetch(mail, bodyParts) : undefined;
    }
    const decoder = new FileDecoder(node);
    const content = last.ahead?.get(section);
    if (content && (content.length > 0 || !node.size)) decoder.add(content);
    else await this.#inPieces(mail, node, decoder);
    return { ...node, content: withoutUuencoding(node, await decoder.end()) };
  }

  async #mail(id: string): Promise<Mail> {
    const { account, session, call, listed } = this.context;
    const known = listed.get(id);
    const { place, uid, row } = known?.row?.bodyStructure ? known : await session.read(async (connection) => {
      const { place, uid } = await openId(connection, account, id);
      return { place, uid, row: (await connection.fetch([uid], { bodyStructure: true }))[0] };
    }, call.signal);
    const root = row?.bodyStructure && structureOf(row.bodyStructure);
    return { id, place, uid, files: layoutOf(root).files, parts: root ? leavesOf(root) : [] };
  }

  /** The sections of as many of these files, from the first, as one command can fetch. */
  #fitting(files: Part[]): string[] {
    let [bytes, length] = [0, 0];
    return files.filter((file) => {
      bytes += file.size ?? Infinity;
      length += `BODY.PEEK[${sectionOf(file)}] `.length;
      return bytes <= this.#pieceBytes && length <= MAX_COMMAND_LENGTH;
    }).map(sectionOf);
  }

  async #inPieces(mail: Mail, node: Part, decoder: FileDecoder): Promise<void> {
    const [key, size] = [sectionOf(node), node.size ?? 0];
    for (let start = 0;;) {
      const maxLength = (node.size ?? Infinity) > this.#pieceBytes || start > 0 ? this.#pieceBytes : undefined;
      const piece: Buffer | undefined = (await this.#fetch(mail, [{ key, start, maxLength }]))?.get(key);
      // Past the end of a part, some servers answer NIL.
      if (!piece && start > 0 && start >= size) return;
      if (!piece) throw noSuchMail(mail.id);
      if (piece.length === 0) return start < size ? await this.#requireStillThere(mail) : undefined;
      // A server that knows no partial fetch gives the whole part.
      if (maxLength === undefined || piece.length > maxLength) return decoder.add(piece.subarray(start));
      decoder.add(piece);
      start += piece.length;
      if (start > MAX_PART_BYTES) throw tooLarge();
      if (piece.length < maxLength && start >= size) return;
    }
  }

  /** A part ends early where its size was an estimate, and also where another app has just removed the mail. */
  async #requireStillThere({ id, uid }: Mail): Promise<void> {
    const { account, session, call } = this.context;
    const found = await session.read(async (connection) => {
      await openId(connection, account, id);
      return await connection.searchAmong([uid]);
    }, call.signal);
    if (found.length === 0) throw noSuchMail(id);
  }

  /** Each piece takes its own turn on the connection, and the line's speed sets the size of the next. */
  #fetch({ place, uid }: Mail, bodyParts: FetchQueryObject["bodyParts"]): Promise<Row["bodyParts"]> {
    return this.context.session.read(async (connection) => {
      await connection.resume(place);
      const startedAt = performance.now();
      const [row] = await connection.fetch([uid], { bodyParts });
      const ms = performance.now() - startedAt;
      const bytes = [...row?.bodyParts?.values() ?? []].reduce((sum, part) => sum + (part?.length ?? 0), 0);
      // A short answer shows only the delay of the line.
      if (bytes >= PIECE_BYTES.least) {
        this.#pieceBytes = Math.round(Math.min(PIECE_BYTES.most, Math.max(PIECE_BYTES.least, bytes * PIECE_MS / ms)));
      }
      return row?.bodyParts;
    }, this.context.call.signal);
  }
}
