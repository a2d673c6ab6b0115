import { Parser } from "saxen";
import { CannotRead, MAX_XML_ELEMENTS } from "../limits.ts";
import { markedEncoding } from "../text.ts";

/** An element. Names of elements and attributes have lost their prefixes, which each program chooses freely. */
export interface Node {
  name: string;
  attributes: Readonly<Record<string, string | undefined>>;
  children: Node[];
  text: string;
}

/** Takes each finished element of one name in place of its parent, so that a long list is never held whole. */
export interface Stream {
  name: string;
  take(node: Node): void;
  /** Once this says so, further elements are passed over without being built, which is much quicker. */
  isFull?(): boolean;
}

const MAX_DEPTH = 200;
const CHUNK_BYTES = 1024 * 1024;
const NO_ATTRIBUTES = {};
/** The extensions that Office understands. For any other, it shows the fallback. */
const KNOWN_EXTENSIONS = /^(?:(?:wp[sgc]|wp14|v|[wapx]1\d\w*|cx\d?)(?: |$))+$/;

/** The first element at the end of a path of names. */
export function find(node: Node | undefined, ...path: string[]): Node | undefined {
  for (const name of path) node = node?.children.find((child) => child.name === name);
  return node;
}

/** The children that have a name. */
export function all(node: Node | undefined, name: string): Node[] {
  return node?.children.filter((child) => child.name === name) ?? [];
}

/** The outermost elements below `node` that have one of `names`. */
export function below(node: Node | undefined, ...names: string[]): Node[] {
  return node?.children.flatMap((child) => names.includes(child.name) ? child : below(child, ...names)) ?? [];
}

/** The `val` attribute at the end of a path, which is where Office keeps most values. */
export function valueOf(node: Node | undefined, ...path: string[]): string | undefined {
  return find(node, ...path)?.attributes.val;
}

/** Whether an attribute says yes. */
export function isTrue(value: string | undefined): boolean {
  return value === "1" || value === "true" || value === "on";
}

/** All the words below `node`, with a line for each paragraph. */
export function wordsOf(node: Node | undefined): string {
  if (!node) return "";
  if (/^(?:t|delText|text)$/.test(node.name) && node.children.length === 0) return node.text;
  return node.children.map(wordsOf).join("") + (/^(?:p|br|tab|comment|threadedComment)$/.test(node.name) ? "\n" : "");
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

function attributesOf(raw: Record<string, string>, decode: (text: string) => string): Node["attributes"] {
  let attributes: Record<string, string> | undefined;
  for (const name in raw) {
    const local = localName(name);
    attributes ??= {};
    // Where an element has both `id` and `r:id`, the second is the one that leads somewhere.
    if (!name.startsWith("xmlns") && (local !== name || !(local in attributes))) attributes[local] = decode(raw[name]!);
  }
  return attributes ?? NO_ATTRIBUTES;
}

function chosen(alternatives: Node): Node[] {
  const choice = all(alternatives, "Choice").find(({ attributes }) => KNOWN_EXTENSIONS.test(attributes.Requires ?? ""));
  return (choice ?? find(alternatives, "Fallback"))?.children ?? [];
}

/** Parses the parts of one file, and counts the elements that they hold between them. */
export class XmlReader {
  #held = 0;

  /** The root element. A document type's entities are never expanded. */
  parse(bytes: Uint8Array, stream?: Stream): Node | undefined {
    const top: Node = { name: "", attributes: NO_ATTRIBUTES, children: [], text: "" };
    const open = [top];
    let heldBeforeStreamed = 0;
    let passedOver = 0;
    const addText = (text: string): void => {
      if (passedOver === 0) open.at(-1)!.text += text;
    };
    const parser = new Parser();
    parser.on("openTag", (tag: string, attributes: () => Record<string, string>, decode: (text: string) => string) => {
      const name = localName(tag);
      if (passedOver > 0 || (name === stream?.name && stream.isFull?.())) {
        passedOver++;
        return;
      }
      if (name === stream?.name) heldBeforeStreamed = this.#held;
      if (++this.#held > MAX_XML_ELEMENTS || open.length > MAX_DEPTH) throw new CannotRead("it is too complex");
      open.push({ name, attributes: attributesOf(attributes(), decode), children: [], text: "" });
    });
    parser.on("closeTag", () => {
      if (passedOver > 0) {
        passedOver--;
        return;
      }
      const node = open.pop()!;
      if (node.name === stream?.name) {
        this.#held = heldBeforeStreamed;
        stream.take(node);
      } else {
        for (const child of node.name === "AlternateContent" ? chosen(node) : [node]) open.at(-1)!.children.push(child);
      }
    });
    parser.on("text", (text: string, decode: (text: string) => string) => addText(decode(text)));
    parser.on("cdata", addText);
    const decoder = new TextDecoder(markedEncoding(bytes));
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      parser.write(decoder.decode(bytes.subarray(start, start + CHUNK_BYTES), { stream: true }));
    }
    parser.end();
    return top.children[0];
  }
}
