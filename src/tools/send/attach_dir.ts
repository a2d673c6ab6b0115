import { readFile, realpath, stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { isStateFile } from "../../store/sqlite.ts";
import { quote, ToolError } from "../../support/errors.ts";
import { isInside } from "../../support/paths.ts";

/** One error for all that is not a file of the folder, so that it tells nothing of what lies outside. */
function notInFolder(name: string): ToolError {
  return new ToolError({
    code: "validation_error",
    message: `${quote(name)} is not a file inside the folder that may be attached. Nothing was sent.`,
    fix:
      "Give a path inside POSTERN_ATTACH_DIR, or ask the user to copy the file there. Links that lead out are refused.",
  });
}

/** A file under `folder`, wherever `..` or a link may point. Its size is known before it is read. */
export async function openInFolder(
  folder: string,
  name: string,
): Promise<{ size: number; read(): Promise<Uint8Array> }> {
  const refuse = (): never => {
    throw notInFolder(name);
  };
  const path = resolve(folder, name);
  if (!isInside(resolve(folder), path)) refuse();
  // Deno's read grant goes by the path as written, and would follow a link out of the folder.
  const [realFolder, realPath] = await Promise.all([realpath(folder), realpath(path)]).catch(refuse);
  if (!isInside(realFolder, realPath)) refuse();
  // Another process's state folder may lie in here, which this one cannot know from its own settings.
  if (isStateFile(basename(realPath))) refuse();
  const info = await stat(path).catch(refuse);
  if (!info.isFile()) refuse();
  return { size: info.size, read: async () => new Uint8Array(await readFile(path).catch(refuse)) };
}
