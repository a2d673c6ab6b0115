import { Buffer } from "node:buffer";
import PostalMime from "postal-mime";
import { decodable } from "../text.ts";
import { isMultipart, type Part } from "./layout.ts";

type Pieces = (string | Uint8Array)[];

/** A sender's word, with nothing in it that could start another header or parameter. */
function token(word: string | undefined): string {
  return word?.replace(/[^\w.:+/-]/g, "") ?? "";
}

/** MIME for a multipart with these parts, each of which begins with its headers. */
export function multipart(type: string, children: Pieces[]): Pieces {
  const boundary = crypto.randomUUID();
  return [
    `Content-Type: ${type}; boundary=${boundary}\r\n\r\n`,
    ...children.flatMap((child) => [`--${boundary}\r\n`, ...child, "\r\n"]),
    `--${boundary}--`,
  ];
}

/** Parses MIME that is given in pieces. */
export function parse(pieces: Pieces): ReturnType<typeof PostalMime.parse> {
  return PostalMime.parse(Buffer.concat(pieces.map((piece) => typeof piece === "string" ? Buffer.from(piece) : piece)));
}

/** The mail again as MIME, with only the parts that are shown. */
function rebuilt(node: Part, shown: Set<Part>): Pieces {
  const { type, content, isCut, childNodes = [], parameters: { charset, format, delsp } = {} } = node;
  if (isMultipart(node)) {
    const children = childNodes.map((child) => rebuilt(child, shown)).filter(({ length }) => length > 0);
    return children.length > 0 ? multipart(type === "multipart/alternative" ? type : "multipart/mixed", children) : [];
  }
  if (!content || !shown.has(node)) return [];
  const text = decodable(content, { charset, isCut });
  const given = Object.entries({ charset: text.charset, format, delsp }).filter(([, value]) => value);
  const label = [type, ...given.map(([name, value]) => `${name}=${token(value)}`)].join("; ");
  return [`Content-Type: ${label}\r\n\r\n`, text.bytes];
}

/** A mail program prefers an HTML alternative even when it is empty, and the parser then gives none. */
function showsEmptyHtml({ type, childNodes = [] }: Part): boolean {
  if (type !== "multipart/alternative") {
    return type.startsWith("multipart/") && childNodes.slice(0, 1).some(showsEmptyHtml);
  }
  return childNodes.some((child) => child.type === "text/html" && child.size === 0);
}

/** A mail's text and HTML, joined from those of its parts that are `shown`. */
export async function mailTextOf(root: Part, shown: Part[]): Promise<{ text?: string; html?: string }> {
  // The parser adds a line break to a part that no boundary ends, which in UTF-16 is half a character.
  const { text, html } = await parse(rebuilt({ type: "multipart/mixed", childNodes: [root] }, new Set(shown)));
  return { text, html: html ?? (showsEmptyHtml(root) ? "\n" : undefined) };
}
