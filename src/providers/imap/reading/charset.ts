import { Buffer, isAscii } from "node:buffer";
import type { MessageStructureObject as Node } from "imapflow";

/** Servers report ASCII where the sender named no charset, and cron names it whatever a job prints. */
const ASCII_LABEL = /^(?:(?:us-)?ascii|ansi_x3\.4-1968|unknown-8bit|)$/i;
/** A document that could be read this far is not UTF-16, whatever it says. */
const META_CHARSET = /<meta\s[^<>]*charset\s*=\s*["']?(?!utf-16|unicode|ucs)([\w:.-]+)/i;
const META_BYTES = 1024;

/** Whether a part is text whose label says nothing of any byte outside ASCII. */
export function lacksCharset({ type, parameters }: Node): boolean {
  return type.startsWith("text/") && ASCII_LABEL.test(parameters?.charset ?? "");
}

/** A long text is fetched in part, so its last character may be cut. */
function beginsAsUtf8(bytes: Uint8Array): boolean {
  try {
    return /[^\0-\x7f]/.test(new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true }));
  } catch {
    return false;
  }
}

/** A part's charset: the declared one, or where that says nothing, what its decoded bytes show. */
export function charsetOf(node: Node, bytes: Uint8Array): string | undefined {
  const declared = node.parameters?.charset;
  if (!lacksCharset(node) || isAscii(bytes)) return declared;
  if (beginsAsUtf8(bytes)) return "utf-8";
  const start = node.type === "text/html" ? Buffer.from(bytes.subarray(0, META_BYTES)).toString("latin1") : "";
  return META_CHARSET.exec(start)?.[1] ?? declared;
}
