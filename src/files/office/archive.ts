import { posix } from "node:path";
import { CannotRead, MAX_TEXT_LENGTH, tooMuchText } from "../limits.ts";
import { webAddress } from "./markdown.ts";
import { all, type Node } from "./xml.ts";
import { type Manner, type Stream, TooComplex, XmlReader } from "./xml_reader.ts";
import { entriesOf, type Entry, unpacked } from "./zip.ts";

/** The rest is kept for the styles, which are read later and decide what is hidden. */
const MAIN_PART_SHARE = 0.85;
/** A deck of a thousand slides has about five thousand. */
const MAX_PARTS = 50_000;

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
  #isTaken = false;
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

  /**
   * Reads the main part, and tells why if `root` is only its start. That is so for a Word document that does not fit,
   * which ends before its first unfinished paragraph or row, since what hides one can come last in it.
   */
  readAsMain(): CannotRead | undefined {
    try {
      this.#root = this.#archive.parse(this.#path, { share: MAIN_PART_SHARE });
      return undefined;
    } catch (error) {
      if (!(error instanceof TooComplex) || error.open[0]?.name !== "document") throw error;
      const end = error.open.findIndex(({ name }) => !/^(?:document|body|tbl|sdt|sdtContent)$/.test(name));
      this.#root = error.open.slice(0, end < 0 ? undefined : end)
        .reduceRight((child, parent) => (parent.children.push(child), parent));
      return error;
    }
  }

  /** The root element, for the first to ask. A chart is read once, however often it is referred to, and is not kept. */
  takeOnce(): Node | undefined {
    if (this.#isTaken) return undefined;
    this.#isTaken = true;
    return this.#archive.borrow(this.#path);
  }

  /** The root element without the elements that `stream` takes. */
  stream(stream: Stream): Node | undefined {
    return this.#archive.parse(this.#path, { stream });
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
    const url = webAddress(this.#allLinks.get(id ?? "")?.target);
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
  readonly #entries = new Map<string, Entry>();
  readonly #parts = new Map<string, Part>();
  readonly #xml: XmlReader;

  constructor(bytes: Uint8Array, xml: XmlReader = new XmlReader()) {
    this.#xml = xml;
    for (const entry of entriesOf(bytes)) {
      if (!/\.(?:xml|rels)$/i.test(entry.name)) continue;
      this.#entries.set(`/${entry.name.replaceAll("\\", "/").toLowerCase()}`, entry);
      if (this.#entries.size > MAX_PARTS) throw new CannotRead("it is too complex");
    }
  }

  /** The part at a path. The archive itself is the part at "/". */
  part(path: string): Part {
    if (!this.#parts.has(path)) this.#parts.set(path, new Part(this, path));
    return this.#parts.get(path)!;
  }

  /** As `parse`, for a file that is not kept, and that the reading can do without if it does not fit. */
  borrow(path: string): Node | undefined {
    const entry = this.#entries.get(path.toLowerCase());
    return entry && this.#xml.borrow(unpacked(entry));
  }

  /** The root element of the file at a path, if there is one. */
  parse(path: string, manner?: Manner): Node | undefined {
    const entry = this.#entries.get(path.toLowerCase());
    return entry && this.#xml.parse(unpacked(entry), manner);
  }
}
