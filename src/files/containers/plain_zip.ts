import { entriesOf } from "../office/zip.ts";

/** The part by which an Office or OpenDocument file tells what it holds. */
const DOCUMENT_INDEX = /^(?:_rels[/\\]\.rels|META-INF[/\\]manifest\.xml)$/i;

/** Whether these bytes are a zip archive of files, and no document that is kept as one. */
export function isPlainZip(bytes: Uint8Array): boolean {
  try {
    return !entriesOf(bytes).some(({ name }) => DOCUMENT_INDEX.test(name));
  } catch {
    return false;
  }
}
