// Outlook's .msg file, as [MS-OXMSG] lays it out. The library's own reader of it would load every attachment at once.
import { burn, type Entry } from "@kenjiuno/msgreader/lib/Burner.js";
import { type CFolder, TypeEnum } from "@kenjiuno/msgreader/lib/Reader.js";
import { CannotRead, MAX_FILE_BYTES, MAX_INNER_FILES, megabytes } from "../limits.ts";
import { openCompoundFile } from "./compound_file.ts";
import { bufferOf, ID, type OutlookItem, type Properties, propertyOf, TYPE } from "./properties.ts";

const STREAM = /^__substg1\.0_([\dA-F]{4})([\dA-F]{4})$/i;
/** Holds the values of a fixed size, in rows of 16 bytes after a header. */
const TABLE = "__properties_version1.0";
const HEADER = { file: 32, attachedMail: 24, other: 8 };
const FIXED_TYPES = [0x03, 0x40];

function propertiesOf(folder: CFolder, headerBytes: number): Properties {
  const properties: Properties = new Map();
  const table = bufferOf(folder.readFile(TABLE) ?? new Uint8Array());
  for (let at = headerBytes; at + 16 <= table.length; at += 16) {
    const [type, id] = [table.readUInt16LE(at), table.readUInt16LE(at + 2)];
    if (FIXED_TYPES.includes(type)) properties.set(id, propertyOf(type, table.subarray(at + 8, at + 16)));
  }
  for (const { name, length, provider } of folder.fileNameSets()) {
    const [, id, type] = STREAM.exec(name) ?? [];
    if (id && type) properties.set(parseInt(id, 16), { type: parseInt(type, 16), size: length, read: provider });
  }
  return properties;
}

function foldersOf(folder: CFolder, prefix: string): CFolder[] {
  return folder.subFolders().filter(({ name }) => name.startsWith(prefix)).sort((a, b) => a.name < b.name ? -1 : 1);
}

/** An attached mail is a folder, which becomes a file of its own with the outer one's names of properties. */
function asFile(mail: CFolder, root: CFolder): Uint8Array {
  const entries: Entry[] = [];
  function add(folder: CFolder, more: CFolder[] = []): number {
    const children: number[] = [];
    const [name, type] = folder === mail ? ["Root Entry", TypeEnum.ROOT] : [folder.name, TypeEnum.DIRECTORY];
    const index = entries.push({ name, type, children, length: 0 }) - 1;
    for (const { name, provider } of folder.fileNameSets()) {
      const bytes = folder === mail && name === TABLE ? withFileHeader(provider()) : provider();
      const stream = { name, type: TypeEnum.DOCUMENT, length: bytes.length, binaryProvider: () => bytes };
      children.push(entries.push(stream) - 1);
    }
    for (const inner of [...folder.subFolders(), ...more]) children.push(add(inner));
    return index;
  }
  add(mail, foldersOf(root, "__nameid_version1.0"));
  return burn(entries);
}

function withFileHeader(table: Uint8Array): Uint8Array {
  // Not a Buffer: the library writes from the start of the memory that one shares.
  const longer = new Uint8Array(Math.max(table.length, HEADER.attachedMail) + HEADER.file - HEADER.attachedMail);
  longer.set(table.subarray(0, HEADER.attachedMail));
  longer.set(table.subarray(HEADER.attachedMail), HEADER.file);
  return longer;
}

function attachmentOf(folder: CFolder, root: CFolder, count: (file: Uint8Array) => Uint8Array): Properties {
  const properties = propertiesOf(folder, HEADER.other);
  const [object] = foldersOf(folder, "__substg1.0_3701000D");
  // Any other object is a picture or the like that Outlook has wrapped.
  if (!object?.fileNames().includes(TABLE)) return properties;
  return properties.set(ID.content, propertyOf(TYPE.object, count(asFile(object, root))));
}

/** The mail in a .msg file. */
export function readMsg(bytes: Uint8Array): OutlookItem {
  const root = openCompoundFile(bytes);
  // Each attached mail gets a copy of the names, so together they can be far larger than the file.
  let room = MAX_FILE_BYTES;
  function count(file: Uint8Array): Uint8Array {
    if ((room -= file.length) < 0) throw new CannotRead(`its mails come to more than ${megabytes(MAX_FILE_BYTES)}`);
    return file;
  }
  return {
    properties: propertiesOf(root, HEADER.file),
    recipients: foldersOf(root, "__recip_version1.0_").map((folder) => propertiesOf(folder, HEADER.other)),
    attachments: foldersOf(root, "__attach_version1.0_").slice(0, MAX_INNER_FILES + 1).map((folder) =>
      attachmentOf(folder, root, count)
    ),
  };
}
