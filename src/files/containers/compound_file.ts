import { type CFolder, type Property, Reader, TypeEnum } from "@kenjiuno/msgreader/lib/Reader.js";
import { CannotRead } from "../limits.ts";

/** A mail with 2,000 recipients has about this many streams. */
const MAX_STREAMS = 40_000;
/** No honest chain or table has more links than the file has blocks, of which the smallest take this many bytes. */
const SMALL_BLOCK = 64;
const NONE = -1;

/** The library's private steps. They are why its version is pinned. */
interface Steps {
  getNextBlockInner(): void;
  getBlockAt(): void;
  convertBlockToProperties(offset: number, streams: Property[]): void;
  createPropertyHierarchy(streams: Property[], folder: Property): void;
  readProperty(stream: Property): void;
}

function requireSound(isSound: boolean): void {
  if (!isSound) throw new CannotRead("it is damaged");
}

/** Whether the directory is a tree, whose streams together fit the file. */
function isTree(streams: Property[], fileBytes: number): boolean {
  const reached = new Set([0]);
  let bytes = 0;
  for (const index of reached) {
    const { previousProperty, nextProperty, childProperty, sizeBlock, type } = streams[index]!;
    const isStream = index > 0 && type === TypeEnum.DOCUMENT;
    if (isStream) bytes += sizeBlock >>> 0;
    // A field that has no meaning for its entry may hold anything.
    const links = [...index > 0 ? [previousProperty, nextProperty] : [], ...isStream ? [] : [childProperty]];
    for (const next of links.filter((next) => next !== NONE)) {
      if (reached.has(next)) return false;
      reached.add(next);
    }
  }
  return bytes <= fileBytes;
}

/**
 * The root folder of a compound file ([MS-CFB]). The library believes every link and length, so a file of 2 kB with
 * a ring in it would fill the memory. Each step that follows one is checked first.
 */
export function openCompoundFile(bytes: Uint8Array): CFolder {
  // It would read past the end of a view, into whatever shares the buffer.
  const reader = new Reader(
    (bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes)).buffer as ArrayBuffer,
  );
  const steps = reader as unknown as Record<keyof Steps, (...values: never[]) => unknown>;
  function before<Name extends keyof Steps>(name: Name, check: (...values: Parameters<Steps[Name]>) => void): void {
    const step = steps[name].bind(reader);
    steps[name] = (...values) => (check(...values as unknown as Parameters<Steps[Name]>), step(...values));
  }
  let [links, tables] = [0, 0];
  before("getNextBlockInner", () => requireSound(++links <= bytes.length / SMALL_BLOCK));
  before("getBlockAt", () => requireSound(++tables <= 1 + bytes.length / 2 ** 22));
  before("convertBlockToProperties", (_, streams) => requireSound(streams.length <= MAX_STREAMS));
  before("createPropertyHierarchy", (all, folder) => requireSound(folder !== all[0] || isTree(all, bytes.length)));
  before("readProperty", () => links = 0);
  reader.parse();
  return reader.rootFolder();
}
