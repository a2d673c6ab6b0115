// The one place that reaches past postal-mime's public API, which gives neither a mail's parts nor its text decoder.
// That is why its version is pinned.
import PostalMime, { decodeWords, type Email } from "postal-mime";
import type { Part } from "./layout.ts";

interface Header {
  value: string;
  parsed: { value: string; params: Record<string, string | undefined> };
}

interface MimeNode {
  contentType: Header;
  contentDisposition: Header;
  contentTransferEncoding: { encoding: string };
  contentId?: string;
  childNodes: MimeNode[];
  content: ArrayBuffer | Uint8Array | null;
  getTextContent(): string;
}

function rootOf(parser: PostalMime): MimeNode {
  return (parser as unknown as { root: MimeNode }).root;
}

/** Bytes as text: in the named charset, or else in the one that HTML names for itself, or else UTF-8 or Windows-1252. */
export function decodeCharset(bytes: Uint8Array, type: string, charset: string | undefined): string {
  const node = rootOf(new PostalMime());
  node.contentType.parsed = { value: type, params: { charset } };
  node.content = bytes;
  return node.getTextContent();
}

function parametersOf({ parsed }: Header): Record<string, string> {
  const decoded = (value = ""): string => decodeWords(value.replace(/[\r\n]+/g, " "));
  return Object.fromEntries(Object.entries(parsed.params).map(([name, value]) => [name, decoded(value)]));
}

function partOf(node: MimeNode, section: string): Part {
  const { contentType, contentDisposition, childNodes } = node;
  const content = new Uint8Array(node.content ?? []);
  return {
    part: section,
    // The parser calls a multipart that names no boundary plain text.
    type: /^multipart\/[\w-]+/.exec(contentType.value.toLowerCase())?.[0] ?? (contentType.parsed.value || "text/plain"),
    parameters: parametersOf(contentType),
    disposition: contentDisposition.parsed.value || undefined,
    dispositionParameters: parametersOf(contentDisposition),
    id: node.contentId,
    encoding: node.contentTransferEncoding.encoding,
    size: content.length,
    childNodes: childNodes.map((child, index) => partOf(child, `${section}.${index + 1}`)),
    content,
  };
}

/** A mail's headers and its parts, whose sections begin with `section`. Throws past the parser's limits. */
export async function takeApart(source: Uint8Array, section = "1"): Promise<{ mail: Email; root: Part }> {
  const parser = new PostalMime({ maxRfc822NestingDepth: 0 });
  const mail = await parser.parse(source);
  return { mail, root: partOf(rootOf(parser), section) };
}
