import { Parser } from "saxen";
import { CannotRead, MAX_TEXT_LENGTH, MAX_UNZIPPED_BYTES, MAX_XML_ITEMS, megabytes } from "../limits.ts";
import { markedEncoding } from "../text.ts";
import { all, find, type Node } from "./xml.ts";

/** Takes each finished element of one name in place of its parent, so that a long list is never held whole. */
export interface Stream {
  name: string;
  take(node: Node): void;
  /** Once this says so, further elements are passed over without being built, which is much quicker. */
  isFull?(): boolean;
  /** Once this says so, the rest of the part is not read. */
  isDone?(): boolean;
}

/** Takes each finished element that stands at a certain place. `open` has those around it, from the one above the root. */
export interface Outlet {
  takes(name: string, open: readonly Node[]): boolean;
  take(node: Node, open: readonly Node[]): void;
}

/** How a part is read. */
export interface Manner {
  stream?: Stream;
  outlet?: Outlet;
  /** How much of the memory for elements it may fill. */
  share?: number;
}

/** Ends a part that does not fit in memory. */
export class TooComplex extends CannotRead {
  /** `open` has the elements that had begun, outermost first, each with its finished children. */
  constructor(readonly open: Node[]) {
    super("it is too complex");
  }
}

const MAX_DEPTH = 200;
/** The parser holds all that lies between two tags, and copies it again with each chunk. */
const MAX_BETWEEN_TAGS = 2 * MAX_TEXT_LENGTH;
/** This much text takes about the memory of an element or an attribute. */
const CHARACTERS_AN_ITEM = 32;
const NO_ATTRIBUTES = {};
const NO_CHILDREN: Node[] = [];
/** The extensions that Office understands. For any other, it shows the fallback. */
const KNOWN_EXTENSIONS = /^(?:(?:wp[sgc]|wp14|v|[wapx]1\d\w*|cx\d?)(?: |$))+$/;

type Decode = (text: string) => string;

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

function chosen(alternatives: Node): Node[] {
  const choice = all(alternatives, "Choice").find(({ attributes }) => KNOWN_EXTENSIONS.test(attributes.Requires ?? ""));
  return (choice ?? find(alternatives, "Fallback"))?.children ?? [];
}

/** Builds the elements of one part. A document type's entities are never expanded. */
class Builder {
  readonly #top: Node = { name: "", attributes: NO_ATTRIBUTES, children: [], text: "" };
  readonly #open = [this.#top];
  readonly #parser = new Parser();
  #heldBeforeStreamed = 0;
  /** The open element that will go to the stream or the outlet. */
  #leaving?: Node;
  #passedOver = 0;
  #sinceTag = 0;
  /** Whether each `<` so far began a tag. In a comment or the like, text can look like one. */
  #isPlain = true;
  #lastCharacter = "";

  private readonly stream?: Stream;

  constructor(public held: number, private readonly manner: Manner, private readonly isMixed: boolean) {
    this.stream = manner.stream;
    this.#parser.on("openTag", this.#begin.bind(this));
    this.#parser.on("closeTag", this.#end.bind(this));
    this.#parser.on("text", (text: string, decode: Decode) => this.#addText(decode(text)));
    this.#parser.on("cdata", this.#addText.bind(this));
  }

  /** Takes the next piece of the part, and tells how many characters of it were left unparsed. */
  write(text: string): number {
    const isFirst = this.#lastCharacter === "";
    this.#isPlain &&= !/<[!?]/.test(isFirst ? text.replace(/^<\?xml[^<>]*\?>/, "") : this.#lastCharacter + text);
    this.#lastCharacter = text.at(-1) ?? this.#lastCharacter;
    const [start, end] = this.#isPlain && this.stream?.isFull?.() ? this.#betweenStreamed(text) : [0, 0];
    this.#parse(text.slice(0, start));
    const staysInList = this.#passedOver === 0 && !text.slice(start, end).includes(this.#open.at(-1)!.name);
    this.#parse(text.slice(staysInList ? end : start));
    return staysInList ? end - start : 0;
  }

  /** The root element. */
  finish(): Node | undefined {
    this.#parser.end();
    return this.#top.children.find(({ name }) => name !== "");
  }

  /** From the end of the first streamed element in `text` to the end of the last. */
  #betweenStreamed(text: string): [number, number] {
    const first = new RegExp(`</(?:\\w+:)?${this.stream!.name}>`).exec(text);
    return first ? [first.index + first[0].length, text.lastIndexOf(first[0]) + first[0].length] : [0, 0];
  }

  #parse(text: string): void {
    if ((this.#sinceTag += text.length) > MAX_BETWEEN_TAGS) throw new TooComplex(this.#open.slice(1));
    this.#parser.write(text);
  }

  #hold(items: number): void {
    this.held += items;
    if (this.held > (this.manner.share ?? 1) * MAX_XML_ITEMS || this.#open.length > MAX_DEPTH) {
      throw new TooComplex(this.#open.slice(1));
    }
  }

  #addText(text: string): void {
    if (this.#passedOver > 0) return;
    this.#hold(text.length / CHARACTERS_AN_ITEM);
    this.#open.at(-1)!.text += text;
  }

  #attributesOf(raw: Record<string, string>, decode: Decode): Node["attributes"] {
    let attributes: Record<string, string> | undefined;
    for (const name in raw) {
      const local = localName(name);
      attributes ??= {};
      // Where an element has both `id` and `r:id`, the second is the one that leads somewhere.
      if (name.startsWith("xmlns") || (local === name && local in attributes)) continue;
      this.#hold(1 + Math.floor(raw[name]!.length / CHARACTERS_AN_ITEM));
      attributes[local] = decode(raw[name]!);
    }
    return attributes ?? NO_ATTRIBUTES;
  }

  #begin(tag: string, attributes: () => Record<string, string>, decode: Decode): void {
    const name = localName(tag);
    const isStreamed = name === this.stream?.name;
    this.#sinceTag = 0;
    if (this.#passedOver > 0 || (isStreamed && this.stream.isFull?.())) return void this.#passedOver++;
    if (this.isMixed) this.#closeText();
    const leaves = !this.#leaving && (isStreamed || this.manner.outlet?.takes(name, this.#open));
    if (leaves) this.#heldBeforeStreamed = this.held;
    this.#hold(1);
    this.#open.push({ name, attributes: this.#attributesOf(attributes(), decode), children: [], text: "" });
    if (leaves) this.#leaving = this.#open.at(-1);
  }

  /** Makes the text so far a child with no name, so that it keeps its place before the element that follows. */
  #closeText(): void {
    const parent = this.#open.at(-1)!;
    if (parent.text === "") return;
    this.#hold(1);
    parent.children.push({ name: "", attributes: NO_ATTRIBUTES, children: NO_CHILDREN, text: parent.text });
    parent.text = "";
  }

  #end(): void {
    if (this.#passedOver > 0) return void this.#passedOver--;
    const node = this.#open.pop()!;
    if (node === this.#leaving) {
      this.held = this.#heldBeforeStreamed;
      this.#leaving = undefined;
      return (this.manner.outlet ?? this.stream)?.take(node, this.#open);
    }
    // An array that has been pushed to has room for sixteen more, which would double the memory of a document.
    node.children = node.children.length > 0 ? node.children.slice() : NO_CHILDREN;
    const { children } = this.#open.at(-1)!;
    for (const child of node.name === "AlternateContent" ? chosen(node) : [node]) children.push(child);
  }
}

/** Parses the parts of one file, and counts what they take and hold between them. */
export class XmlReader {
  #held = 0;
  #parsedBytes = 0;

  /** With `isMixed`, an element holds its children, text among them, and then the `text` after the last of them. */
  constructor(private readonly isMixed: boolean = false) {}

  /** The root element of a part that is let go at once, so that its memory counts no longer. None if it does not fit. */
  borrow(chunks: Iterable<Uint8Array>): Node | undefined {
    const held = this.#held;
    try {
      return this.parse(chunks);
    } catch (error) {
      if (error instanceof TooComplex) return undefined;
      throw error;
    } finally {
      this.#held = held;
    }
  }

  /** The root element, if the part has one and is read to its end. */
  parse(chunks: Iterable<Uint8Array>, manner: Manner = {}): Node | undefined {
    const builder = new Builder(this.#held, manner, this.isMixed);
    let decoder: TextDecoder | undefined;
    try {
      for (const chunk of chunks) {
        decoder ??= new TextDecoder(markedEncoding(chunk));
        const text = decoder.decode(chunk, { stream: true });
        this.#parsedBytes += chunk.length * (1 - builder.write(text) / (text.length || 1));
        if (this.#parsedBytes > MAX_UNZIPPED_BYTES) {
          throw new CannotRead(`it unzips to more than ${megabytes(MAX_UNZIPPED_BYTES)}`);
        }
        if (manner.stream?.isDone?.()) return undefined;
      }
      return builder.finish();
    } finally {
      this.#held = builder.held;
    }
  }
}
