// Brings out what a mail's structure does not show: a mail inside its signature, the parts behind a wrong boundary,
// and files that are uuencoded in the text.
import { Buffer } from "node:buffer";
import { isSealedMail } from "../labels.ts";
import { textOf } from "../text.ts";
import { isMultipart, isText, leavesOf, nameOf, type Part, sectionOf } from "./layout.ts";
import { takeApart } from "./postal.ts";
import { signedMailIn } from "./signed.ts";
import { uuencodedIn, withoutUuencoding } from "./uuencoded.ts";

/** Stands between the section of a part and that of one which was found in it. No real section has a 0. */
export const INSIDE = ".0.";
/** Each one is parsed again, so this bounds both their number and their depth. */
const MAX_WRAPPERS = 4;
/** A line that may begin a part, and the start of the part's headers if it has any. */
const DELIMITER = /^--(?!-*\s)([!-~][ -~]{0,199}?)[ \t]{0,9}\r?\n(content-)?/gim;
const MAX_PREAMBLE_BYTES = 64 * 1024;

function mayBeSigned(node: Part): boolean {
  return /^(?:signed-data)?$/i.test(node.parameters?.["smime-type"] ?? "") &&
    isSealedMail({ filename: nameOf(node) ?? "unnamed", contentType: node.type });
}

/**
 * The parts that may have a whole mail in their content: a multipart in which no part was found, and a signature that
 * comes first. A mail program shows a later one only as a file.
 */
export function wrappersIn(root: Part): Part[] {
  return leavesOf(root).filter((node, index) => isMultipart(node) || (index === 0 && mayBeSigned(node)))
    .slice(0, MAX_WRAPPERS);
}

function mixed(childNodes: Part[]): Part {
  return { type: "multipart/mixed", childNodes };
}

/** The content of a multipart in which no part was found, as a mail with the boundary that it really has, or as text. */
function withRightBoundary({ type, parameters = {} }: Part, content: Uint8Array): Uint8Array {
  const start = Buffer.from(content.subarray(0, MAX_PREAMBLE_BYTES)).toString("latin1");
  const lines = [...start.matchAll(DELIMITER)];
  const closed = new Set(lines.map(([, name]) => name));
  const boundary = lines.find(([, name, header]) => header || closed.has(`${name}--`))?.[1];
  const quoted = (value = ""): string => JSON.stringify(value);
  const label = boundary
    ? `${type}; boundary=${quoted(boundary)}`
    : `text/plain; charset=${quoted(parameters.charset)}`;
  return Buffer.concat([Buffer.from(`Content-Type: ${label}\r\n\r\n`), content]);
}

async function mailInside(node: Part, content: Uint8Array): Promise<Part | undefined> {
  const source = isMultipart(node) ? withRightBoundary(node, content) : signedMailIn(content);
  const inner = source && await takeApart(source, `${sectionOf(node)}${INSIDE}1`).catch(() => undefined);
  if (inner) leavesOf(inner.root).at(-1)!.isCut = node.isCut;
  return inner?.root;
}

function withFilesApart(node: Part, content: Uint8Array): Part {
  const found = node.type === "text/plain" && isText(node) && !nameOf(node) ? uuencodedIn(content, node.isCut) : [];
  if (found.length === 0) return { ...node, content };
  const around = [...found, undefined].map((file, index) => content.subarray(found[index - 1]?.end, file?.start));
  const files = found.map(({ name, bytes }, index): Part => ({
    part: `${sectionOf(node)}${INSIDE}${index + 1}`,
    type: "application/octet-stream",
    parameters: { name: textOf(name, { charset: node.parameters?.charset }) },
    content: bytes,
    isCut: node.isCut && found[index]!.end === content.length,
  }));
  return mixed([{ ...node, content: Buffer.concat(around) }, ...files]);
}

/** A mail's parts, with those that were hidden in the content of others. A signature stays, as a file. */
export function unwrapped(root: Part): Promise<Part> {
  const wrappers = new Set<Part>();
  function open(mail: Part): Promise<Part> {
    for (const node of wrappersIn(mail).slice(0, MAX_WRAPPERS - wrappers.size)) wrappers.add(node);
    return visit(mail);
  }
  async function visit(node: Part): Promise<Part> {
    if (isMultipart(node) && node.childNodes?.length) {
      return { ...node, childNodes: await Array.fromAsync(node.childNodes, visit) };
    }
    if (!node.content) return node;
    if (!wrappers.has(node)) return withFilesApart(node, withoutUuencoding(node, node.content));
    const inner = await mailInside(node, node.content);
    if (!inner) return node;
    return isMultipart(node) ? await open(inner) : mixed([await open(inner), node]);
  }
  return open(root);
}
