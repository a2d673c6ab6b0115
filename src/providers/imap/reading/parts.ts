import type { MessageStructureObject as Node } from "imapflow";
import type { Attachment } from "../../../backend/message.ts";

/** Text parts past this many are listed as attachments. Apple Mail makes one for each run of text between files. */
const MAX_TEXT_PARTS = 20;
const BASE64_LINE_BYTES = 78;

/** What the part is called when its sender gave it no name. */
const USUAL_NAMES: Record<string, string> = {
  "text/calendar": "invitation.ics",
  "message/rfc822": "message.eml",
  "message/delivery-status": "delivery-status.txt",
  "text/rfc822-headers": "headers.txt",
};

/** A mail's parts, sorted by what they are to its reader. */
export interface Layout {
  /** The parts that are shown as its text, in order. */
  texts: Node[];
  /** Everything else. An enclosed mail is one file, whatever it holds. */
  files: Node[];
}

/** The name by which a part is fetched. A mail that is not multipart has only the part 1. */
export function sectionOf(node: Node): string {
  return node.part ?? "1";
}

/** Whether a part only holds others. */
export function isMultipart(node: Node): boolean {
  return node.type.startsWith("multipart/");
}

function nameOf(node: Node): string | undefined {
  return node.dispositionParameters?.filename || node.parameters?.name || undefined;
}

function isText(node: Node): boolean {
  return (node.type === "text/plain" || node.type === "text/html") && node.disposition !== "attachment";
}

function holds(node: Node, type: string): boolean {
  return isMultipart(node) ? (node.childNodes ?? []).some((child) => holds(child, type)) : node.type === type;
}

/** The children of a multipart that a mail program may show as text. */
function shownChildren({ type, parameters, childNodes = [] }: Node): (Node | undefined)[] {
  if (type === "multipart/alternative") {
    const html = childNodes.findLast((child) => holds(child, "text/html"));
    return [html, childNodes.findLast((child) => holds(child, "text/plain") && !holds(child, "text/html"))];
  }
  if (type === "multipart/related") {
    return [childNodes.find(({ id }) => id !== undefined && id === parameters?.start) ?? childNodes[0]];
  }
  // After a bounce's explanation come the report and the returned mail, which are not the bounce's own words.
  return type === "multipart/report" ? childNodes.slice(0, 1) : childNodes;
}

/** The same text again for another kind of reader, such as a watch. An invitation says more than the text does. */
function isSpareVersion(node: Node, parent: Node): boolean {
  return parent.type === "multipart/alternative" && /^text\/(?!calendar$)/.test(node.type) && !nameOf(node);
}

/** Sorts the parts of a BODYSTRUCTURE. */
export function layoutOf(root: Node | undefined): Layout {
  const layout: Layout = { texts: [], files: [] };
  const visit = (node: Node, mayShow: boolean): void => {
    if (!isMultipart(node)) {
      const { texts, files } = layout;
      // Apple Mail marks an attached text file as inline, so only its name tells it from more of the body.
      const isNamedFile = texts.length > 0 && nameOf(node) !== undefined;
      const isBody = mayShow && isText(node) && !isNamedFile && texts.length < MAX_TEXT_PARTS;
      (isBody ? texts : files).push(node);
      return;
    }
    const shown = new Set(shownChildren(node));
    for (const child of node.childNodes ?? []) {
      if (shown.has(child) || !isSpareVersion(child, node)) visit(child, mayShow && shown.has(child));
    }
  };
  if (root) visit(root, true);
  return layout;
}

/** The server gives only the encoded size. For base64 in the usual lines of 76, this is within three bytes. */
function decodedSize({ size, encoding }: Node): number | undefined {
  if (size === undefined || encoding !== "base64") return size;
  return Math.floor((size - 2 * Math.floor(size / BASE64_LINE_BYTES)) * 3 / 4);
}

/** A file as the tools list it. */
export function attachmentOf(node: Node): Attachment {
  return {
    id: sectionOf(node),
    filename: nameOf(node) ?? USUAL_NAMES[node.type] ?? "unnamed",
    contentType: node.type,
    size: decodedSize(node),
    contentId: node.id?.replace(/^\s*<|>\s*$/g, "") || undefined,
    inline: (node.type.startsWith("image/") && node.id !== undefined && node.disposition !== "attachment") || undefined,
  };
}
