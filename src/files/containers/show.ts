import type { ShapedMessage, ShapeOptions } from "../../mail/mod.ts";
import type { ContainerFormat } from "../kind.ts";
import { MAX_TEXT_LENGTH } from "../limits.ts";
import { oneLine } from "../line.ts";
import type { Reading } from "../reading.ts";
import type { InnerFile } from "../types.ts";
import { Listing } from "./listing.ts";
import { open } from "./open.ts";
import type { Timed } from "./types.ts";

const HEADING = "[The files in this archive. Each one's id is the archive's, a slash, and its number.]";

function namesIn(files: InnerFile[] = []): string[] {
  return files.flatMap(({ filename, inner }) => [filename, ...namesIn(inner)]);
}

/** Shows a mail's headers and body, or an archive's contents, and lists the files in either. */
export async function showContainer(
  format: ContainerFormat,
  bytes: Uint8Array,
  { options, reading, timed }: { options: ShapeOptions; reading: Reading; timed: Timed },
): Promise<{ inner: InnerFile[]; shaped?: ShapedMessage }> {
  const opened = await open(format, bytes, timed);
  const letter = opened.letter && timed(opened.letter);
  const inner = await new Listing(timed, reading.notes).of(opened);
  reading.judge(namesIn(inner).join("\n"));
  if (letter) {
    reading.judge(letter.withheld?.slice(0, MAX_TEXT_LENGTH / 2));
    const { shapeLetter } = await import("../attached_mail.ts");
    return { inner, shaped: await shapeLetter(letter, opened.files, options) };
  }
  reading.show(inner.length > 0 ? HEADING : "[This archive holds no files.]");
  for (const [index, { size, refusal }] of inner.entries()) {
    const why = refusal ? `, cannot be unpacked because ${refusal}` : "";
    reading.show(`${index + 1}. ${oneLine(opened.files[index]!.path, 300)} (${size} bytes${why})`);
  }
  return { inner };
}
