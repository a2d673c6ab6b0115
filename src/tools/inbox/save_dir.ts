// Writes files that strangers have named into the one folder for that.
import { createHash } from "node:crypto";
import { lstat, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { Buffer } from "node:buffer";
import { ToolError } from "../../support/errors.ts";
import { removeInvisible } from "../../support/unicode.ts";

/** File systems take 255 bytes, of which a name may need some 60 to be told from its namesakes. */
const MAX_STEM_BYTES = 170;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?:\.|$)/i;

/** A name that is one plain, visible file on every system, and that no program takes for an option. */
function safeName(filename: string): { stem: string; ending: string } {
  // Old Windows programs give a whole path. A slash is more often part of a date or a number.
  const base = removeInvisible(filename.slice(0, 2000)).normalize("NFC").split("\\").findLast((part) => part.trim());
  const plain = (base ?? "").replaceAll("/", "-").replace(/\s+/g, " ").replace(/[<>:"|?*]/g, "_").replace(
    /^[ .~-]+/,
    "",
  ).replace(
    /(?<![ .])[ .]+$/,
    "",
  );
  const ending = /^\.[\p{L}\p{N}]{1,12}$/u.test(extname(plain)) ? extname(plain) : "";
  const whole = plain.slice(0, plain.length - ending.length) || "attachment";
  const { read } = new TextEncoder().encodeInto(whole, new Uint8Array(MAX_STEM_BYTES));
  return { stem: (WINDOWS_DEVICE.test(plain) ? "_" : "") + whole.slice(0, read), ending };
}

/** A link is never followed, so what it leads to is not the same file. */
async function holds(path: string, bytes: Uint8Array): Promise<boolean> {
  const info = await lstat(path);
  return info.isFile() && info.size === bytes.length && Buffer.compare(await readFile(path), bytes) === 0;
}

/** False when the name is taken, even by a link that leads nowhere. */
async function create(path: string, bytes: Uint8Array): Promise<boolean> {
  try {
    await writeFile(path, bytes, { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if ((error as { code?: string }).code === "EEXIST") return false;
    await rm(path, { force: true }).catch(() => {});
    throw error;
  }
}

function cannotWrite(error: unknown): ToolError {
  const { code = "an error" } = error as { code?: string };
  return new ToolError({
    code: "internal_error",
    message: `The folder for saved attachments cannot be written (${code}).`,
    fix: "Tell the user to check POSTERN_SAVE_DIR, its permissions and its disk.",
  });
}

/**
 * Saves a file under its own name, or else with its mail's `day`, or else with a hash of its content too. A file that is
 * there already under one of those is not written again.
 */
export async function saveFile(
  folder: string,
  filename: string,
  day: string,
  bytes: Uint8Array,
): Promise<{ name: string; isNew: boolean }> {
  const { stem, ending } = safeName(filename);
  const hash = createHash("sha256").update(bytes).digest("hex");
  try {
    await mkdir(folder, { recursive: true });
    for (const mark of ["", ` ${day}`, ` ${day} ${hash.slice(0, 6)}`, ` ${day} ${hash.slice(0, 32)}`]) {
      const name = stem + mark + ending;
      if (await create(join(folder, name), bytes)) return { name, isNew: true };
      if (await holds(join(folder, name), bytes)) return { name, isNew: false };
    }
  } catch (error) {
    throw cannotWrite(error);
  }
  throw cannotWrite({ code: "every name for one file is taken" });
}
