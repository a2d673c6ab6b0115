// The files inside the one that is inspected. One's id is its number at each depth, with slashes between.
import { cleanLabel } from "../context/label.ts";
import { kindOf } from "../files/kind.ts";
import { parseMail } from "../files/mime.ts";
import { type FileInput, type InnerFile, localReader, mayHoldFiles } from "../files/mod.ts";

/** A line for each file, and for each inside those. */
export function listLines(files: InnerFile[] = [], prefix: string = ""): string[] {
  return files.flatMap(({ filename, inner }, index) => {
    const id = `${prefix}${index + 1}`;
    return [`File ${id}: ${cleanLabel(filename, 300)}`, ...listLines(inner, `${id}/`)];
  });
}

/** A line for each file inside a mail's attachments. */
export async function innerLines(attachments: FileInput[]): Promise<string[]> {
  const lines: string[] = [];
  for (const [index, file] of attachments.entries()) {
    if (mayHoldFiles(file)) lines.push(...listLines((await localReader.file(file, {})).inner, `${index + 1}/`));
  }
  return lines;
}

async function takeFrom(outer: FileInput | undefined, place: number[]): Promise<FileInput> {
  if (outer && place.length === 0) return outer;
  const { inner } = outer ? await localReader.file(outer, {}) : { inner: [] };
  const file = place.reduce<Partial<InnerFile> | undefined>((at, number) => at?.inner?.[number - 1], { inner });
  if (file?.refusal) throw new Error(`that file cannot be unpacked, because ${file.refusal}`);
  const bytes = file && await localReader.unpack(outer!, place);
  if (!bytes) throw new Error("it holds no file with that id");
  return { ...file as InnerFile, bytes: new Uint8Array(bytes) };
}

/** The file with this id. As on a server, each attachment of a mail has the limits to itself. */
export async function fileAt(file: FileInput, id: string): Promise<FileInput> {
  const place = id.split("/").map(Number);
  if (!["mail", "text"].includes(kindOf(file).format ?? "")) return await takeFrom(file, place);
  return await takeFrom((await parseMail(file.bytes)).files[place[0]! - 1], place.slice(1));
}
