// Archives and Outlook's two formats, written from their specifications.
import { Buffer } from "node:buffer";
import { burn } from "@kenjiuno/msgreader/lib/Burner.js";
import { zipSync } from "fflate";

type Content = string | Uint8Array;
/** By tag. A string is written as the tag's type says, in Latin-1 or UTF-16. */
export type Tags = Record<number, Content | number | bigint>;

export const zipOf = (files: Record<string, Content>, level: 0 | 6 = 6) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, is]) => [name, Buffer.from(is)])), {
      level,
      mtime: "2026-01-01",
    }),
  );

export function mailOf(text: string, files: Record<string, Content> = {}) {
  const parts = Object.entries(files).map(([name, content]) =>
    `--b\r\nContent-Type: application/octet-stream\r\nContent-Disposition: attachment; filename="${name}"\r\n` +
    `Content-Transfer-Encoding: base64\r\n\r\n${
      Buffer.from(content).toString("base64").replace(/.{76}/g, "$&\r\n")
    }\r\n`
  );
  return Buffer.from(
    "From: dana@example.com\r\nSubject: Inner\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n" +
      `--b\r\nContent-Type: text/plain\r\n\r\n${text}\r\n${parts.join("")}--b--\r\n`,
  );
}

export const u32 = (...numbers: number[]) => Buffer.from(new Uint32Array(numbers).buffer);
const padded = (bytes: Uint8Array) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3)]);

function bytesOf(tag: number, value: Tags[number]) {
  if (typeof value === "number") return u32(value);
  if (typeof value === "bigint") return Buffer.from(new BigUint64Array([value]).buffer);
  if (typeof value !== "string") return Buffer.from(value);
  return (tag & 0xffff) === 0x1f ? Buffer.from(`${value}\0`, "utf16le") : Buffer.from(value, "latin1");
}

const entriesOf = (tags: Tags) =>
  Object.entries(tags).map(([key, value]) => ({
    tag: Number(key),
    bytes: bytesOf(Number(key), value),
    isFixed: typeof value === "number" || typeof value === "bigint",
  }));

/** Compressed RTF, all in literals. */
export function packedRtf(rtf: string) {
  const bytes = Buffer.from(rtf, "latin1");
  const runs = [];
  for (let at = 0; at <= bytes.length; at += 8) {
    const run = bytes.subarray(at, at + 8);
    const end = ((207 + bytes.length) % 4096) << 4;
    runs.push(Buffer.from(run.length === 8 ? [0, ...run] : [1 << run.length, ...run, end >> 8, end & 255]));
  }
  const body = Buffer.concat(runs);
  return Buffer.concat([u32(body.length + 12, bytes.length, 0x75465a4c, 0), body]);
}

export function attribute(level: number, id: number, content: Content) {
  const bytes = Buffer.from(content);
  const sum = u32(bytes.reduce((sum, byte) => sum + byte, 0)).subarray(0, 2);
  return Buffer.concat([Buffer.from([level]), u32(id, bytes.length), bytes, sum]);
}

/** Starts with a named property of two values, which a reader must step over. */
function propertyList(tags: Tags) {
  const named = [
    u32(0x8001101e),
    Buffer.alloc(16),
    u32(1, 6),
    padded(Buffer.from("ab\0", "utf16le")),
    u32(2, 1, 0, 1, 0),
  ];
  const all = entriesOf(tags).map(({ tag, bytes, isFixed }) =>
    Buffer.concat([isFixed ? u32(tag) : u32(tag, 1, bytes.length), padded(bytes)])
  );
  return Buffer.concat([u32(all.length + 1), ...named, ...all]);
}

export function tnefOf(tags: Tags, files: { short?: string; content?: Content; tags?: Tags }[] = []) {
  return Buffer.concat([
    u32(0x223e9f78),
    Buffer.from([1, 0]),
    attribute(1, 0x89006, u32(0x10000)),
    attribute(1, 0x69007, u32(1252, 0)),
    attribute(1, 0x69003, propertyList(tags)),
    ...files.flatMap(({ short, content, tags }) => [
      attribute(2, 0x69002, Buffer.alloc(14)),
      ...short ? [attribute(2, 0x18010, `${short}\0`)] : [],
      ...content ? [attribute(2, 0x6800f, content)] : [],
      ...tags ? [attribute(2, 0x69005, propertyList(tags))] : [],
    ]),
  ]);
}

export interface Msg {
  tags: Tags;
  to?: Tags[];
  files?: { tags: Tags; mail?: Msg }[];
}

export function msgOf(mail: Msg) {
  const entries: Parameters<typeof burn>[0] = [];
  const hex = (number: number) => number.toString(16).toUpperCase().padStart(8, "0");
  const stream = (name: string, bytes: Uint8Array) =>
    entries.push({ name, type: 2, length: bytes.length, binaryProvider: () => new Uint8Array(bytes) }) - 1;
  function folder(name: string, header: number, { tags, to = [], files = [] }: Msg, inner?: Msg): number {
    const children: number[] = [];
    const index = entries.push({ name, type: entries.length ? 1 : 5, length: 0, children }) - 1;
    const all = entriesOf(tags);
    const rows = all.map(({ tag, bytes, isFixed }) =>
      Buffer.concat([u32(tag, 6), isFixed ? bytes : u32(bytes.length)], 16)
    );
    children.push(
      stream("__properties_version1.0", Buffer.concat([Buffer.alloc(header), ...rows])),
      ...all.filter(({ isFixed }) => !isFixed).map(({ tag, bytes }) => stream(`__substg1.0_${hex(tag)}`, bytes)),
      ...to.map((tags, n) => folder(`__recip_version1.0_#${hex(n)}`, 8, { tags })),
      ...files.map(({ tags, mail }, n) => folder(`__attach_version1.0_#${hex(n)}`, 8, { tags }, mail)),
      ...inner ? [folder("__substg1.0_3701000D", 24, inner)] : [],
    );
    return index;
  }
  folder("Root Entry", 32, mail);
  return Buffer.from(burn(entries));
}

export const msgFile = (name: string, content: Content) => ({
  tags: { 0x3707001f: name, 0x37010102: Buffer.from(content) },
});

/** An archive whose directory names its one entry `times` over, so that few bytes unpack to very many. */
export function overlapping(content: Uint8Array, times: number) {
  const one = zipOf({ "a.txt": content });
  const [start, end] = [one.readUInt32LE(one.length - 6), Buffer.from(one.subarray(-22))];
  const entry = one.subarray(start, -22);
  for (const at of [8, 10]) end.writeUInt16LE(times, at);
  end.writeUInt32LE(entry.length * times, 12);
  return Buffer.concat([one.subarray(0, start), ...Array(times).fill(entry), end]);
}

export const nestOf = (depth: number, content: Content = "Core"): Buffer =>
  depth === 1 ? zipOf({ "core.txt": content }) : zipOf({ "next.zip": nestOf(depth - 1, content) }, 0);
