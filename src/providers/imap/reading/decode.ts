import type { Message } from "../../../backend/message.ts";
import { isMultipart, layoutOf, type Part, sectionOf } from "../../../files/parts/layout.ts";
import { mailTextOf } from "../../../files/parts/mail_text.ts";
import { unwrapped } from "../../../files/parts/unwrap.ts";
import { decodeWhole } from "./file_decoder.ts";
import { structureOf } from "./parts.ts";

async function withContents(node: Part, contents: Map<string, Uint8Array>, cut: Set<string>): Promise<Part> {
  if (isMultipart(node) && node.childNodes?.length) {
    return {
      ...node,
      childNodes: await Array.fromAsync(node.childNodes, (child) => withContents(child, contents, cut)),
    };
  }
  const encoded = contents.get(sectionOf(node));
  if (!encoded) return node;
  return { ...node, content: await decodeWhole(node, encoded), isCut: cut.has(sectionOf(node)) };
}

/** A mail's text, HTML and files, from the parts that were fetched. Those come by section and still encoded. */
export async function decodeBody(
  structure: Part,
  contents: Map<string, Uint8Array>,
  cut: Set<string>,
): Promise<Pick<Message, "text" | "html"> & { files: Part[] }> {
  const root = await unwrapped(await withContents(structureOf(structure), contents, cut));
  const { texts, files } = layoutOf(root);
  return { ...await mailTextOf(root, texts), files };
}
