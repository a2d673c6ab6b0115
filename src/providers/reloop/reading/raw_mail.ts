import type { Email } from "postal-mime";
import { type Attachment, type Message, TELLING_HEADERS } from "../../../backend/message.ts";
import type { Requester } from "../request.ts";
import { entity, path } from "../wire.ts";

/** A file's content, and its character set where one is declared. */
export interface Content {
  bytes: Uint8Array;
  charset?: string;
}

type NamedContent = Content & { filename: string };

interface Loaded {
  id: string;
  raw: Promise<string>;
  files?: Promise<NamedContent[]>;
}

const MAX_HEADER_LENGTH = 200_000;
const MAX_VALUE_LENGTH = 2000;

/** About how many bytes a mail has. Reloop gives the raw mail only whole, so this is what any look at it costs. */
export function weightOf({ text = "", html = "", attachments }: Message): number {
  return attachments.reduce((sum, { size = 0 }) => sum + size, text.length + html.length);
}

async function filesIn(raw: string): Promise<NamedContent[]> {
  const { parseMail } = await import("../../../files/mime.ts");
  return await parseMail(new TextEncoder().encode(raw)).then((mail) => mail.files, () => []);
}

/** What only a raw mail tells. The last one is kept, since a call often needs several parts of the same mail. */
export class RawMail {
  #last?: Loaded;

  constructor(private readonly request: Requester) {}

  /** The headers that tell automatic mail, most of which Reloop keeps only here. The topmost of each counts. */
  async headers(message: Message): Promise<Record<string, string>> {
    const { decodeWords } = await import("postal-mime");
    const { headers = [] } = await this.#head(message);
    const telling = headers.filter(({ key }) => TELLING_HEADERS.includes(key)).reverse();
    return Object.fromEntries(telling.map(({ key, value }) => [key, decodeWords(value).slice(0, MAX_VALUE_LENGTH)]));
  }

  /** Reloop stores only the first address of a Reply-To, and no name but the sender's. */
  async addressing(message: Message): Promise<Pick<Message, "replyTo" | "names">> {
    const { replyTo = [], to = [], cc = [] } = await this.#head(message);
    const [targets, others] = [replyTo, [...to, ...cc]].map((list) => list.flatMap((entry) => entry.group ?? [entry]));
    const named = [...targets!, ...others!].flatMap(({ address, name }) => address && name ? [[address, name]] : []);
    const addresses = targets!.flatMap(({ address }) => address || []);
    return { replyTo: addresses.length > 1 ? addresses.join(", ") : message.replyTo, names: Object.fromEntries(named) };
  }

  /** An attachment, or undefined when it is not there. */
  async file(message: Message, { id, filename }: Attachment): Promise<Content | undefined> {
    const loaded = this.#load(message);
    const files = await (loaded.files ??= loaded.raw.then(filesIn));
    const isNamesake = (file: { filename: string }): boolean => file.filename === filename;
    const file = files.filter(isNamesake)[message.attachments.filter(isNamesake).findIndex((each) => each.id === id)];
    return file && { bytes: file.bytes, charset: file.charset };
  }

  async #head(message: Message): Promise<Partial<Email>> {
    const [head = ""] = (await this.#load(message).raw).slice(0, MAX_HEADER_LENGTH).split(/\r?\n\r?\n/, 1);
    const { default: PostalMime } = await import("postal-mime");
    return await PostalMime.parse(head).catch(() => ({}));
  }

  #load({ id }: Message): Loaded {
    if (this.#last?.id === id) return this.#last;
    const read = (body: unknown): string => entity(body, "a raw message", "raw").raw;
    return this.#last = { id, raw: this.request({ path: path`/api/inbox/v1/messages/${id}/raw`, read }) };
  }
}
