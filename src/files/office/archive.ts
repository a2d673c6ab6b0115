import { unzipSync } from "fflate";
import { posix } from "node:path";
import { CannotRead, MAX_TEXT_LENGTH, MAX_UNZIPPED_BYTES, megabytes, tooMuchText } from "../limits.ts";
import { all, type Node, type Stream, XmlReader } from "./xml.ts";

/** What one part says of another. `type` is the last word of the relationship's address, such as "styles". */
interface Link {
  type: string;
  target: string;
  isExternal: boolean;
}

/** One XML file in an Office file, and the way to those that it refers to. */
export class Part {
  readonly #archive: Archive;
  readonly #path: string;
  #links?: Map<string, Link>;
  #root?: Node;
  /** The length of all addresses given out. One long address can be used by every run of a paragraph. */
  #urlLength = 0;

  constructor(archive: Archive, path: string) {
    this.#archive = archive;
    this.#path = path;
  }

  /** The root element, if the part exists. */
  get root(): Node | undefined {
    return this.#root ??= this.#archive.parse(this.#path);
  }

  /** The root element without the elements that `stream` takes. */
  stream(stream: Stream): Node | undefined {
    return this.#archive.parse(this.#path, stream);
  }

  /** The part that a relationship's id leads to. */
  byId(id: string | undefined): Part | undefined {
    const link = this.#allLinks.get(id ?? "");
    return link && !link.isExternal ? this.#follow(link) : undefined;
  }

  /** The parts of one type that this one refers to. */
  related(type: string): Part[] {
    return [...this.#allLinks.values()].filter((link) => link.type === type && !link.isExternal)
      .map((link) => this.#follow(link));
  }

  /** The web or mail address that a relationship's id leads to. */
  url(id: string | undefined): string | undefined {
    const url = /^(?:https?|mailto):\S{1,2000}$/i.exec(this.#allLinks.get(id ?? "")?.target ?? "")?.[0];
    this.#urlLength += url?.length ?? 0;
    if (this.#urlLength > MAX_TEXT_LENGTH) throw tooMuchText();
    return url;
  }

  #follow({ target }: Link): Part {
    return this.#archive.part(target.startsWith("/") ? target : posix.join(posix.dirname(this.#path), target));
  }

  get #allLinks(): Map<string, Link> {
    const path = posix.join(posix.dirname(this.#path), "_rels", `${posix.basename(this.#path)}.rels`);
    return this.#links ??= new Map(
      all(this.#archive.parse(path), "Relationship").map(({ attributes: { Id, Type, Target, TargetMode } }) => [
        Id ?? "",
        { type: posix.basename(Type ?? ""), target: Target ?? "", isExternal: TargetMode === "External" },
      ]),
    );
  }
}

/** The XML parts of a zip file. Paths start with a slash, and their case does not count. */
export class Archive {
  readonly #files = new Map<string, Uint8Array>();
  /** Parts that were left zipped, because they would have passed the limit. */
  readonly #tooLarge = new Set<string>();
  readonly #parts = new Map<string, Part>();
  readonly #xml = new XmlReader();

  constructor(bytes: Uint8Array) {
    const keyOf = (name: string): string => `/${name.replaceAll("\\", "/").toLowerCase()}`;
    let room = MAX_UNZIPPED_BYTES;
    // An entry is never unzipped past the size that it declares, so the declared sizes bound the memory.
    const files = unzipSync(bytes, {
      filter: ({ name, size, originalSize }) => {
        if (!/\.(?:xml|rels)$/i.test(name)) return false;
        const needed = Math.max(size, originalSize);
        if (needed > room) this.#tooLarge.add(keyOf(name));
        else room -= needed;
        return !this.#tooLarge.has(keyOf(name));
      },
    });
    for (const [name, content] of Object.entries(files)) this.#files.set(keyOf(name), content);
  }

  /** The part at a path. The archive itself is the part at "/". */
  part(path: string): Part {
    if (!this.#parts.has(path)) this.#parts.set(path, new Part(this, path));
    return this.#parts.get(path)!;
  }

  /** The root element of the file at a path, if there is one. */
  parse(path: string, stream?: Stream): Node | undefined {
    const key = path.toLowerCase();
    if (this.#tooLarge.has(key)) throw new CannotRead(`it unzips to more than ${megabytes(MAX_UNZIPPED_BYTES)}`);
    const bytes = this.#files.get(key);
    return bytes && this.#xml.parse(bytes, stream);
  }
}
