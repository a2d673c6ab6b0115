import { Buffer } from "node:buffer";
import type { MessageStructureObject as Node } from "imapflow";
import PostalMime from "postal-mime";
import { isMultipart, sectionOf } from "./parts.ts";

type Pieces = (string | Uint8Array)[];

const ASCII = /^(?:(?:us-)?ascii|ansi_x3\.4-1968)$/i;

/** A part's charset. Servers report ASCII where the sender named none, so that is read as UTF-8, which contains it. */
export function charsetOf({ parameters }: Node): string | undefined {
  return parameters?.charset?.replace(ASCII, "utf-8");
}

/** A sender's word, with nothing in it that could start another header or parameter. */
function token(word: string | undefined): string {
  return word?.replace(/[^\w.:+/-]/g, "") ?? "";
}

function multipart(type: string, children: Pieces[]): Pieces {
  const boundary = crypto.randomUUID();
  return [
    `Content-Type: ${type}; boundary=${boundary}\r\n\r\n`,
    ...children.flatMap((child) => [`--${boundary}\r\n`, ...child, "\r\n"]),
    `--${boundary}--`,
  ];
}

function leaf(type: string, { encoding }: Node, content: Uint8Array): Pieces {
  return [`Content-Type: ${type}\r\nContent-Transfer-Encoding: ${token(encoding)}\r\n\r\n`, content];
}

/** The mail again as MIME, with only the parts whose content is given. */
function rebuilt(node: Node, contents: Map<string, Uint8Array>): Pieces {
  if (isMultipart(node)) {
    const children = (node.childNodes ?? []).map((child) => rebuilt(child, contents)).filter(({ length }) =>
      length > 0
    );
    const type = node.type === "multipart/alternative" ? node.type : "multipart/mixed";
    return children.length > 0 ? multipart(type, children) : [];
  }
  const content = contents.get(sectionOf(node));
  if (!content) return [];
  const { format, delsp } = node.parameters ?? {};
  const given = Object.entries({ charset: charsetOf(node), format, delsp }).filter(([, value]) => value);
  return leaf([node.type, ...given.map(([name, value]) => `${name}=${token(value)}`)].join("; "), node, content);
}

function parse(pieces: Pieces): ReturnType<typeof PostalMime.parse> {
  return PostalMime.parse(Buffer.concat(pieces.map((piece) => typeof piece === "string" ? Buffer.from(piece) : piece)));
}

/** A mail program prefers an HTML alternative even when it is empty, and the parser then gives none. */
function showsEmptyHtml({ type, childNodes = [] }: Node): boolean {
  if (type !== "multipart/alternative") {
    return type.startsWith("multipart/") && childNodes.slice(0, 1).some(showsEmptyHtml);
  }
  return childNodes.some((child) => child.type === "text/html" && child.size === 0);
}

/** A mail's text and HTML from its text parts, which come by section and still encoded. */
export async function decodeBody(
  root: Node,
  contents: Map<string, Uint8Array>,
): Promise<{ text?: string; html?: string }> {
  const { text, html } = await parse(rebuilt(root, contents));
  return { text, html: html ?? (showsEmptyHtml(root) ? "\n" : undefined) };
}

/** The bytes of a file, without their transfer encoding. */
export async function decodeFile(node: Node, content: Uint8Array): Promise<Uint8Array> {
  if (node.encoding !== "base64" && node.encoding !== "quoted-printable") return new Uint8Array(content);
  // Inside a multipart, since the parser adds a line break to a part that no boundary ends.
  const { attachments: [file] } = await parse(
    multipart("multipart/mixed", [leaf("application/octet-stream", node, content)]),
  );
  return new Uint8Array(file?.content as ArrayBuffer);
}
